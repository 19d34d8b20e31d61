import pytest

from occ_core.applying.truth import doubtful_values, guess_truth, read_truth
from occ_core.data.roles import Roles
from occ_core.data.table import read_rows
from occ_core.errors import OccError

TRAINED = Roles(label="tree", positive=("oak",))


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("Tree", ["OAK", "ash", "NA", "oak "]),
        ("species", ["oak", "ash", "unlabeled", "oak"]),
        ("truth", ["1.0", "0.0", "", "1"]),
    ],
)
def test_the_truth_follows_the_conventions_of_labels(column, values):
    lines = [f"x,{column}", *(f"{n}.5,{value}" for n, value in enumerate(values * 3))]
    rows = read_rows("\n".join(lines).encode())
    name, positive = guess_truth(rows, TRAINED)
    is_positive, known = read_truth(rows[name], positive)
    assert is_positive[:4].tolist() == [True, False, False, True]
    assert known[:4].tolist() == [True, True, False, True]


def test_a_file_without_the_positive_value():
    rows = read_rows(b"x,tree\n1.5,elm\n2.5,ash\n")
    assert guess_truth(rows, TRAINED) == ("tree", ())
    assert guess_truth(rows[["x"]], TRAINED) == (None, ())
    with pytest.raises(OccError, match=r"No row is labeled 'oak'.*'elm'"):
        read_truth(rows["tree"], ["oak"])


def test_background_can_be_called_negative():
    column = read_rows(b"x,tree\n1.5,oak\n2.5,Background\n3.5,\n4.5,ash\n")["tree"]
    assert doubtful_values(column, ["oak"]) == ["Background"]
    assert read_truth(column, ["oak"])[1].tolist() == [True, False, False, True]
    assert read_truth(column, ["oak"], ["background"])[1].tolist() == [True, True, False, True]
