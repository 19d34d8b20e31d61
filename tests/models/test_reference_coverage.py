import re
from pathlib import Path

from tests.models.reference import CASES


def test_every_dd_tools_case_belongs_to_a_test():
    sources = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    tested = re.findall(r"\w+", " ".join(re.findall(r"^@cases_of\((.+)\)$", sources, re.MULTILINE)))
    assert sum(case.method in tested for case in CASES) == 129
