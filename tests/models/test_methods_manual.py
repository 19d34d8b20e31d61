from docs.method_tables import PAGE, updated
from occ_core.models.catalogue import METHODS


def test_the_manual_has_a_current_table_for_every_method():
    page = PAGE.read_text("utf-8")
    assert [name for name in METHODS if f"### {name}\n\n<!-- table {name} -->" not in page] == []
    assert page == updated(page), "Run `python -m docs.method_tables`."
