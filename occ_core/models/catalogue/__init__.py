"""Every method, by name. Forms, help texts, docs and the common tests all start here."""

from typing import TYPE_CHECKING, Any

from occ_core.errors import OccError
from occ_core.models.catalogue import descriptions, kernel_methods, learners, neighbour_methods
from occ_core.models.catalogue.entry import Method

if TYPE_CHECKING:
    from occ_core.models.base import Scorer

METHODS: dict[str, Method] = {
    method.name: method
    for family in (descriptions, neighbour_methods, kernel_methods, learners)
    for method in family.METHODS
}
CLASSES: dict[str, Method] = {method.path.split(":")[1]: method for method in METHODS.values()}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise OccError(f"There is no method {name!r}. The methods are: {', '.join(METHODS)}.")
    return METHODS[name]


def method_of(estimator: type) -> Method:
    """The entry of an estimator class, or of the catalogued class it derives from."""
    return next(CLASSES[base.__name__] for base in estimator.__mro__ if base.__name__ in CLASSES)


def make(name: str, **params: Any) -> "Scorer":
    """A new estimator of the named method."""
    method = method_named(name)
    method.check(params)
    return method.estimator(**params)
