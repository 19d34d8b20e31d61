"""Methods built on a kernel or a dissimilarity between pairs of rows."""

from occ_core.models.catalogue.entry import Method

METHODS: tuple[Method, ...] = ()
