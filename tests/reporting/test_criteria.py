import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from occ_core import figures
from occ_core.reporting import summary
from occ_core.reporting.criteria import Criteria
from occ_core.selection.goals import GOALS
from tests.scenes import small_result


@pytest.fixture(scope="module")
def result():
    return small_result()


def test_an_empty_view_is_the_recommendation(result):
    assert Criteria.from_view({}, result).choice(result) == result.recommend()


def test_a_picked_model_is_cut_for_the_goal(result):
    view = {"model": 7, "goal": "recall", "target": 0.7, "share": 0.3}
    expected = result.recommend("recall", 0.7, models=[7], positive_share=0.3)
    assert Criteria.from_view(view, result).choice(result) == expected


def test_a_parameter_filter_spares_models_without_that_parameter(result):
    def models(only):
        return Criteria.from_view({"only": only}, result).models(result).tolist()

    assert models({"gamma": ["0.1"]})[:4] == [2, 3, 6, 7]
    assert models({"gamma": ["0.1"], "method": ["biased_svm"]}) == [2, 3]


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
    choice = Criteria.from_view(view, result).choice(result)
    assert 0 <= choice.model < len(result.specs) and 0 <= choice.tpr <= 1


@pytest.mark.parametrize("models", [None, [0], [6, 7]])
def test_the_conventional_choice_is_on_the_front_unless_a_candidate_beats_it(result, models):
    usual, every = result.conventional, result.candidates(models)
    as_good = every[(every["tpr"] >= usual.tpr) & (every["ppp"] <= usual.ppp)]
    beaten = ((as_good["tpr"] > usual.tpr) | (as_good["ppp"] < usual.ppp)).any()
    line = summary.conventional_line(result, figures.candidates_of(result, models))
    assert ("is not on the front" in line) == beaten
