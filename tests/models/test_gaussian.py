from occ_core.models.catalogue import make
from tests.models.reference import cases_of


@cases_of("gauss_dd")
def test_gauss_matches_dd_tools(case):
    case.check_model(make("gauss_dd", threshold_rule="training", **case.params).fit(case.targets))
