"""Linear models and tree ensembles."""

from occ_core.models.catalogue.entry import Method

METHODS: tuple[Method, ...] = ()
