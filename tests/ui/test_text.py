import pytest

from occ_core.ui.text import file_stem


@pytest.mark.parametrize(
    ("name", "stem"),
    [("plots.CSV.gz", "plots"), ("St. Louis v1.2", "St-Louis-v1-2"), ("../*", "analysis")],
)
def test_a_download_is_named_after_the_whole_name(name, stem):
    assert file_stem(name) == stem
