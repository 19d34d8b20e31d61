"""The Methods page offers only what can change the picture."""

import numpy as np
import pytest

from occ_core.data.shapes import SHAPES
from occ_core.models.catalogue import METHODS, make
from occ_core.searching.trial import ToyExample
from occ_core.searching.trial_controls import has_effect, narrowed, typical_values
from occ_core.ui.parameters import _options
from tests.ui.running import labeled, open_page, run, words

EXAMPLE = ToyExample(next(iter(SHAPES)), positives=50)


@pytest.mark.slow
@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_no_offered_value_is_refused_and_no_hidden_control_matters(method):
    X, y = EXAMPLE.rows()
    defaults, typical = method.estimator().get_params(), typical_values(method, EXAMPLE)
    usual = make(method.name).fit(X, y).predict(X)
    for parameter in method.parameters:
        name = parameter.name
        offered = narrowed(method, parameter, typical[name], EXAMPLE)
        options = _options(offered, [*filter(offered.allows, typical[name])])
        numbers = [value for value in options if isinstance(value, int | float)]
        for value in (*offered.choices, *numbers[:1], *numbers[-1:]):
            verdicts = make(method.name, **{name: value}).fit(X, y).predict(X)
            if not has_effect(method, name, defaults, EXAMPLE) and name != "variant":
                np.testing.assert_array_equal(verdicts, usual, err_msg=name)


def test_a_picture_without_a_line_says_why():
    app = open_page("methods")
    run(app.selectbox(key="playground method").set_value("shared_mixture"))
    assert "no line" not in words(app)
    run(labeled(app.select_slider, "n_components").set_value(1))
    assert "accepts the whole picture, so there is no line" in words(app)
