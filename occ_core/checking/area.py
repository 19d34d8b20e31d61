"""What checked pixels say about a whole map: the figures that Olofsson et al. (2014) ask for."""

from dataclasses import dataclass
from math import hypot, sqrt

from occ_core.checking.review import Reviewable
from occ_core.errors import OccError
from occ_core.geo.source import MapSource
from occ_core.selection.choice import Choice
from occ_core.selection.estimate import Estimate, Z

NOT_AN_AREA_SAMPLE = (
    "The background is the sites of records, which are no fair sample of the area. To measure "
    "the class's area, compare the positives with the whole area instead."
)
NOT_CHECKED = (
    "The flagged area is not the class's area, since every map has errors both ways. Check a few "
    "dozen drawn pixels to measure the area and the map's accuracy."
)


@dataclass(frozen=True)
class MapAccuracy:
    """Each with its 90% interval."""

    share: Estimate  # of the area that belongs to the class, flagged or not
    hectares: Estimate | None  # the same; None without a coordinate system
    users_accuracy: Estimate  # of the flagged area, the share that is the class
    producers_accuracy: Estimate  # of the class's area, the share that is flagged


def measure_map(source: MapSource, result: Reviewable, choice: Choice | None = None) -> MapAccuracy:
    """The class's area and the map's accuracy, from a result with answers (`review.result`)."""
    choice = choice or result.recommend()
    if not source.samples_area:
        raise OccError(NOT_AN_AREA_SAMPLE, "background")
    if not (choice.measured and choice.share and choice.precision):
        raise OccError(NOT_CHECKED)
    sampled = result.dataset.unlabeled

    def of_the_scene(figure: Estimate, part: float) -> Estimate:
        """The answers measure the unlabeled pixels, which are in turn a sample of the scene.
        The figure is a share of a `part` of them."""
        unsampled = max(0.0, 1 - sampled / max(source.pixels, 1))
        error = Z * sqrt(unsampled * figure.value * (1 - figure.value) / max(part * sampled, 1))
        low = figure.value - hypot(figure.value - figure.low, error)
        high = figure.value + hypot(figure.high - figure.value, error)
        return Estimate(figure.value, max(low, 0.0), min(high, 1.0))

    share = of_the_scene(choice.share, 1)
    return MapAccuracy(
        share,
        None if source.hectares is None else share.times(source.hectares),
        of_the_scene(choice.precision, choice.ppp),
        of_the_scene(choice.expected_tpr, share.value),
    )
