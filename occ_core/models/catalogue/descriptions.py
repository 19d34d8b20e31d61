"""One-class methods built on covariances, prototypes and neighbours."""

from occ_core.models.catalogue.entry import Method

METHODS: tuple[Method, ...] = ()
