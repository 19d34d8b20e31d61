"""The quick readers of lines and of short decimals, against Python's own."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from hypothesis import given
from hypothesis import strategies as st

from occ_core.data.reading.decimals import short_decimals
from occ_core.data.reading.lines import Lines


@given(
    st.lists(st.from_regex(r"-?([0-9]{1,8}(\.[0-9]{0,7})?|\.[0-9]{1,15})", fullmatch=True)),
    st.sampled_from(".,"),
)
def test_short_decimals_equal_float_to_the_bit(cells, mark):
    text = pa.array(["x", *(cell.replace(".", mark) for cell in cells)])[1:]
    assert short_decimals(text, mark).tobytes() == np.array(list(map(float, cells))).tobytes()


@pytest.mark.parametrize(
    "cell", ["-", ".", "-.", "1.2.3", "1,5", "1-", "1e3", " 1", "+1", "NAN", "²", "9" * 16]
)
def test_anything_else_is_left_to_the_other_readers(cell):
    assert short_decimals(pa.array(["1", cell]), ".") is None


def test_a_null_is_a_gap_whatever_lies_under_it():
    text = pa.array(["1", "2", "NA", None])
    validity = pc.not_equal(text, "2").fill_null(False).buffers()[1]
    masked = pa.Array.from_buffers(text.type, 4, [validity, *text.buffers()[1:]])
    np.testing.assert_array_equal(short_decimals(masked, "."), [1, np.nan, np.nan, np.nan])


@given(
    st.lists(st.sampled_from(["\r", "\n", "é", "a" * 8190])).map("".join),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
    st.integers(1, 9000),
)
def test_lines_and_blocks_end_where_a_text_stream_ends_its_lines(text, encoding, size):
    expected = io.StringIO(text, newline="").readlines()
    assert list(Lines(io.BytesIO(text.encode(encoding)), encoding)) == expected
    lines, found = Lines(io.BytesIO(text.encode(encoding)), encoding), []
    while block := lines.block(size, b""):
        found += io.StringIO(block.decode(), newline="").readlines()
    assert found == expected
