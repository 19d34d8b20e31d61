import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import occ_core as occ
from occ_core.selection.criteria import Criteria
from occ_core.selection.goals import GOALS
from tests.scenes import blobs, small_result, source_of


@pytest.fixture(scope="module")
def result():
    return small_result()


def test_an_empty_view_is_the_recommendation(result):
    assert Criteria.from_view({}, result.advisor).choice(result) == result.recommend()


def test_a_picked_model_is_cut_for_the_goal(result):
    view = {"model": 7, "goal": "recall", "target": 0.7, "share": 0.3}
    expected = result.recommend("recall", 0.7, models=[7], positive_share=0.3)
    assert Criteria.from_view(view, result.advisor).choice(result) == expected


def test_a_parameter_filter_spares_models_without_that_parameter(result):
    def models(only):
        return Criteria.from_view({"only": only}, result.advisor).models(result.matrix).tolist()

    assert models({"gamma": ["0.1"]})[:4] == [2, 3, 6, 7]
    assert models({"gamma": ["0.1"], "method": ["biased_svm"]}) == [2, 3]


def test_a_filter_tells_a_set_value_from_the_default():
    grid = {"logistic": [{"C": [1]}, {"C": [1], "scaling": ["rank"]}], "gauss_dd": {}}
    result = occ.search(source_of(blobs()).dataset(), grid=grid)
    for value, models in {"all": [0, 2], "rank": [1, 2]}.items():
        criteria = Criteria.from_view({"only": {"scaling": [value]}}, result.advisor)
        assert criteria.models(result.matrix).tolist() == models


def test_an_ensemble_passes_a_filter_only_if_its_members_do(result):
    [ensemble] = result.matrix.blends
    used = sorted(
        {f"{gamma:g}" for gamma in result.models["gamma"][result.members(ensemble)].dropna()}
    )
    for values, passes in ((used, True), (used[:1], False)):
        models = Criteria.from_view({"only": {"gamma": values}}, result.advisor).models(
            result.matrix
        )
        assert (ensemble in models) == passes


_WORDS = st.sampled_from([*GOALS, "method", "gamma", "k", "knndd", "0.1", "3"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.floats(0, 1) | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=3),
    max_leaves=5,
)
_PARTS = st.sampled_from(["goal", "target", "share", "model", "threshold", "only", "pooled"])


@settings(max_examples=150, deadline=None, derandomize=True)
@given(view=st.dictionaries(_PARTS, _JSON))
def test_a_mangled_link_still_gives_a_choice(result, view):
    choice = Criteria.from_view(view, result.advisor).choice(result)
    assert 0 <= choice.model < len(result.matrix.specs) and 0 <= choice.tpr <= 1
