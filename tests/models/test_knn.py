from occ_core.models.catalogue import make
from tests.models.reference import cases_of


@cases_of("knndd")
def test_knn_matches_dd_tools(case):
    model = make("knndd", threshold_rule="training", **case.params).fit(case.targets)
    case.check_model(model)
    case.check_fitted(k=model.k_)
