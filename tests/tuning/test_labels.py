import pytest

from doclea.errors import DocleaError
from doclea.tuning.labels import read_cases


@pytest.mark.parametrize("lines", ['"12"', "[1e999]", "[null]"])
def test_lines_that_are_no_list_of_numbers_are_refused(lines):
    with pytest.raises(DocleaError, match="Line 2 of the questions"):
        read_cases('\n{"query": "q", "relevant": [{"path": "a.py", "lines": ' + lines + "}]}")
