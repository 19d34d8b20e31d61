import pytest

from occ_core import OccError
from occ_core.models.catalogue.entry import Parameter
from occ_core.ui.parameters import parse_values

WIDTH = Parameter("width", float, "", low=0, above_low=True, choices=("auto",), optional=True)
TREES = Parameter("trees", int, "", low=1)


@pytest.mark.parametrize(
    ("parameter", "text", "values"),
    [
        (WIDTH, "0.1, 1e2;3  auto, unset, 3,", [0.1, 100.0, 3.0, "auto", None]),
        (WIDTH, " ", []),
        (WIDTH, "1,10,100", [1, 10, 100]),
        (WIDTH, "0.1,2", [0.1, 2]),
        (WIDTH, "1,5; 2,5", [1.5, 2.5]),
        (TREES, "5,10 100,200,300", [5, 10, 100, 200, 300]),
        (Parameter("map", tuple, "", low=1), "5x4, 8", [[5, 4], [8]]),
        (Parameter("on", bool, ""), "True, false", [True, False]),
    ],
)
def test_typed_values(parameter, text, values):
    assert parse_values(parameter, text) == values


@pytest.mark.parametrize("text", ["wide", "-1", "nan", "inf", "1, 0"])
def test_a_bad_value_says_what_is_allowed(text):
    with pytest.raises(OccError, match="width must be a number above 0"):
        parse_values(WIDTH, text)


@pytest.mark.parametrize(
    ("parameter", "text"),
    [
        *((WIDTH, text) for text in ["1,5", "1,000", "0.1, 2,5", "0,1,0,5", "1,5 2,5"]),
        *((TREES, text) for text in ["1,500", "200, 1,000", "1,000,000"]),
    ],
)
def test_a_comma_between_digits_is_not_guessed_at(parameter, text):
    with pytest.raises(OccError, match="point for decimals"):
        parse_values(parameter, text)
