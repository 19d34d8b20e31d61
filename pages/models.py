"""Every model of the search, and where more of them might pay."""

from occ_core.ui.answer import answer_bar, result_page
from occ_core.ui.models import failures_panel, models_panel, parameters_panel

current = result_page("Models")
answer_bar(current)
models_panel(current)
parameters_panel(current)
failures_panel(current)
