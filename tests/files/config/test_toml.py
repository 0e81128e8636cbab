from collections import Counter
from pathlib import Path

import pytest
from hypothesis import example, given, reject
from hypothesis import strategies as st

from doclea.errors import DocleaError
from doclea.files.config import edited, parse, toml

FILE = Path("config.toml")
PLACE = ("mcp_servers", "doclea")
ENTRY = {"command": "C:\\a b\\doclea.exe", "args": ["serve"], "env": {"A": "1"}}


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "x"  # mine\n\n[mcp_servers.other]\ncommand   =   "o"\n# the end\n',
        "\ufeff[mcp_servers]\r\nother = { command = 'o' }\r\n",
        'notes = """\n[mcp_servers.doclea]\nx = 1\n"""\n',
        "grid = [\n[1],\n]\n",
        'mcp_servers = { other = { command = "o" } }\n',
    ],
)
def test_an_entry_comes_and_goes_alone(text):
    before = toml.load(text)
    others = before.get("mcp_servers", {})
    installed = edited(FILE, text, PLACE, ENTRY)
    assert toml.load(installed) == before | {"mcp_servers": others | {"doclea": ENTRY}}
    removed = edited(FILE, installed, PLACE, None)
    assert {"mcp_servers": {}} | toml.load(removed) == before | {"mcp_servers": others}
    if "mcp_servers = {" not in text:
        assert installed.startswith(text)
        assert removed.rstrip() == text.rstrip()


def test_removal_takes_the_entrys_tables_and_leaves_the_next_ones_comment():
    ours = '\n[mcp_servers."doclea"]\nargs = [\n  "serve",\n]\n\n[mcp_servers.doclea.env]\nA = "1"\n'
    text = f'model = "x"\n{ours}\n# About the next.\n[mcp_servers.next]\ncommand = "n"\n'
    assert edited(FILE, text, PLACE, None) == text.replace(ours, "")


def test_a_key_is_changed_in_place():
    text = '[mcp_servers.doclea]\ncommand = "old" # why\n\n# About the next.\n[next]\n'
    assert edited(FILE, text, (*PLACE, "command"), "new") == text.replace("old", "new")


LINES = [
    "",
    "# a comment",
    'model = "x"',
    "[mcp_servers]",
    "[mcp_servers.other]",
    '[mcp_servers.doclea]\ncommand = "old"',
    '[mcp_servers.doclea.env]\nMINE = "1"',
    'other = { command = "o" }',
    "[[profiles]]",
    'notes = """\n[mcp_servers.doclea]\n"""',
]


@given(st.lists(st.sampled_from(LINES), max_size=6, unique=True), st.sampled_from(["\n", "\r\n"]))
@example([LINES[5], LINES[6], LINES[1], LINES[4]], "\r\n")
def test_an_install_keeps_every_other_line_and_the_line_ends(lines, newline):
    text = "".join(f"{line}\n" for line in ["# mine", *lines]).replace("\n", newline)
    try:
        parse(FILE, text)
    except DocleaError:
        reject()
    installed = edited(FILE, text, PLACE, ENTRY)
    kept = Counter(installed.split(newline))
    assert Counter(text.split(newline)) - kept <= Counter(['command = "old"'])
    assert installed.count(newline) == installed.count("\n")


def test_a_very_deep_file_is_edited_or_refused_with_advice():
    """How deep Python can compare depends on its version."""
    deep = ".".join("a" * 3000) + " = 1\n"
    try:
        outcome = edited(FILE, deep, PLACE, ENTRY)
    except DocleaError as error:
        outcome = str(error)
    assert outcome.endswith("edit it by hand.") or outcome == deep + "\n" + edited(FILE, "", PLACE, ENTRY)
