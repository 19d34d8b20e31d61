"""What the one-class SVM and the SVDDs share: each is a sphere in a kernel's space."""

import numpy as np

from occ_core.arrays import Floats, Ints
from occ_core.models.description import Description
from occ_core.models.far_rows import threshold_above
from occ_core.models.kernel_machine import KernelMachine
from occ_core.numerics.gram import Gram, LazyGram
from occ_core.numerics.kernels import Kernel, Radial
from occ_core.numerics.qp import Solution, level_of
from occ_core.numerics.span import left_out_depths
from occ_core.numerics.sphere import move_sphere, smallest_sphere

# A row's kernel values add up to about its number of neighbours. With fewer than this, the kernel
# is so narrow that most rows become support vectors. It affects only the speed.
FEW_NEIGHBOURS = 30


class Sphere(KernelMachine, Description):
    """Subclasses bound the weights in `_bounds`, and scale the scores in the two methods below.

    Held-out scores come from the one solution, so the threshold takes no further fits.
    """

    def _bounds(self, signs: Floats) -> tuple[Floats, Floats]:
        """The lowest and highest weight of each row, for weights that sum to 1."""
        raise NotImplementedError

    def _adopt(self, gram: Gram, sphere: Solution) -> Floats:
        """Set `intercept_` and return the weights on this method's scale."""
        raise NotImplementedError

    def _score_at(self, depths: Floats) -> Floats:
        """The scores of rows whose gradient is `depths` above that on the surface."""
        raise NotImplementedError

    @classmethod
    def _is_dense(cls, kernel: Kernel, rows: Floats) -> bool:
        sample = rows[:: 1 + len(rows) // 128]
        return bool(kernel.matrix(sample[::2], sample[1::2]).mean() * len(rows) < FEW_NEIGHBOURS)

    def _learn(self, X: Floats, y: Ints) -> None:
        self._fit_rows(*self._training_rows(X, y))

    def _solve(self, gram: Gram, signs: Floats, earlier: list[Solution]) -> Floats:
        low, high = self._bounds(signs)
        if earlier:
            sphere = move_sphere(gram, low, high, earlier[-1].weights, earlier[-1].gradient)
        else:
            sphere = smallest_sphere(gram, low, high)
        earlier.append(sphere)
        return self._adopt(gram, sphere)

    def _problem(self, X: Floats, y: Ints) -> tuple[Gram, Floats, Floats]:
        """The kernel matrix, rows and signs that the model was fitted to."""
        rows, signs = self._training_rows(X, y)
        return LazyGram(self._kernel(), rows), rows, signs

    def _offset(self, X: Floats, y: Ints) -> float:
        gram, rows, signs = self._problem(X, y)
        weights = np.zeros(len(rows))
        weights[self.support_] = self.weights_ / self.weights_.sum()
        gradient = gram.times(weights) - gram.diagonal() / 2
        level = level_of(*self._bounds(signs), weights, gradient)
        return self._threshold(gram, rows, signs, Solution(weights, gradient, level))

    def _threshold(self, gram: Gram, rows: Floats, signs: Floats, sphere: Solution) -> float:
        if self.threshold_rule == "training":
            return self._training_offset(rows[signs > 0])
        held_out = self._score_at(left_out_depths(gram, rows, *self._bounds(signs), sphere))
        if isinstance(gram, LazyGram) and isinstance(gram.kernel, Radial):
            background = self._from_sums(np.zeros(1), rows[:1])[0]
            return threshold_above(background, self, held_out)
        return self.own_threshold(held_out)
