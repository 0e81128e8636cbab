"""No text crashes a reader of data, documents, settings or diffs, and what each gives lies inside its input."""

import difflib
import json
from itertools import pairwise
from pathlib import Path

import pytest

from doclea import DocleaError
from doclea.budget.tokens import count_tokens
from doclea.files import config
from doclea.files.locales import is_catalog, is_translation, translations
from doclea.files.notebooks import CELL_HEADER, notebook_text
from doclea.graph.anchors.scopes import Scopes
from doclea.graph.relations.keys import keys_in
from doclea.memory.files.exchange import read_lines
from doclea.memory.sources.documents import parse_document
from doclea.text.secrets import MASK, mask_secrets, with_secrets_restored
from tests.graph.languages.embedded.test_odd_mixtures import SAMPLES
from tests.graph.links.test_odd_input import PROJECTS
from tests.graph.test_odd_input import resolve_all
from tests.mangling import chances, mangled
from tests.shop import SHOP
from tests.text.test_secrets import CASES, plain

CELLS = [
    {"cell_type": "markdown", "source": ["# Refunds\n", 'a "source": [']},
    {
        "cell_type": "code",
        "outputs": [{"source": "x"}],
        "source": "# %% cell 1 [python]\n%time a()\ndef good():\n    !ls",
    },
]
KNOWLEDGE = [
    {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Likes\ntea", 1]},
    {"type": "relation", "from": "Ada", "to": "Shop", "relationType": "works_at"},
    {"content": "Round.", "tags": ["a"], "importance": 0.5, "created": "2026-01-02", "anchors": [{"symbol": "a"}]},
]
LOG = """\
# Decisions
## ADR 1: Round up
Date: 2026-01-02
Status: Superseded by [ADR 2](#adr-2)
### Decision
Round up.
## ADR 2: Round down
### Status
Accepted, and supersedes [1][old]
### Decision
Round down.

[old]: 0001-round.md
"""
RULES = '---\npaths: ["src/**/*.{ts,vue}", "!pages/[id]/*"]\nalwaysApply: false\n---\n# Style\n@AGENTS.md\n- Round.\n'


def check_notebook(path, text):
    try:
        shown = notebook_text(text)
    except ValueError as error:
        assert "not a notebook" in str(error)
    else:
        names = [header["name"] for line in shown.split("\n") if (header := CELL_HEADER.fullmatch(line))]
        assert len(set(names)) == len(names) >= bool(shown.strip())
        resolve_all({path: shown})


def check_document(path, text):
    records, lines = parse_document(text, path, path, "docs"), text.split("\n")
    assert len({record.id for record in records}) == len(records)
    assert all(record.content == "\n".join(lines[record.start_line - 1 : record.end_line]) for record in records)
    assert all(first.end_line < second.start_line for first, second in pairwise(records))
    assert {id for id, _ in Scopes(records).naming(Path("none"), "web/src/a.ts")} <= {record.id for record in records}


def check_keys(_, text):
    lines = text.split("\n")
    assert all(key.rpartition(".")[2] in lines[line - 1] for key, line in keys_in(lines))


def check_locales(_, text):
    paths = set(text.split("\n"))
    grouped = [path for group in translations(paths) for path in group]
    assert len(set(grouped)) == len(grouped) and paths.issuperset(grouped)
    assert all(map(is_catalog, filter(is_translation, paths)))


def check_secrets(path, text):
    assert mask_secrets(text, path).count("\n") == text.count("\n")
    assert MASK in text or with_secrets_restored(mask_secrets(text), text) == text


def check_settings(name, text):
    path, keys, entry = Path(name), ["servers", "doclea"], {"command": "doclea", "args": ["serve"]}
    try:
        before = config.parse(path, text)
        added = config.edited(path, text, keys, entry)
        removed = config.edited(path, added, keys, None)
    except DocleaError as error:
        assert name in str(error)
    else:
        assert config.parse(path, added)["servers"]["doclea"] == entry
        assert {"servers": {}} | config.parse(path, removed) == {"servers": {}} | before


def check_import(_, text):
    try:
        lines = read_lines(text)
    except DocleaError as error:
        assert str(error).startswith("Nothing was imported.")
    else:
        assert all(line.content.strip() and 0 < line.number <= text.count("\n") + 1 for line in lines)


READERS = {
    "a.ipynb": (
        check_notebook,
        json.dumps({"cells": CELLS, "metadata": {"kernelspec": {"language": "python"}}}, indent=1),
    ),
    "docs/decisions.md": (check_document, LOG),
    "docs/adr/0001-a.rst": (check_document, "A\n===\n:Status: Superseded by :doc:`0002-b`\n\nDecision\n---\nRound.\n"),
    "web/.cursor/rules/a.mdc": (check_document, RULES),
    "web/AGENTS.md": (check_document, RULES),
    "en.yml": (check_keys, 'en:\n  a:\n    "b-c": Save # d\n  - e: |\n      f.g=h\n\'i\' => "j",\n'),
    "en.json": (check_keys, '{"a": {"b-c": "\\"d\\": {"}, // e\n"f.g"\n: [{"h": 1}], /* i\n */ "j": 2}'),
    "locales": (check_locales, "i18n/en-US.json\ni18n/pt_BR.json\nde.lproj/a\nen.lproj/a\nREADME.zh-Hans.md\n"),
    "a.json": (check_settings, '\ufeff// a\n{"b": [1, "//"], /* c */ "servers": {\r\n"d": {"e": null},},}\n'),
    "a.toml": (check_settings, '# a\nb = """\n[servers]"""\n[servers.d] # c\ne = { f = [1] }\r\n[[g]]\n"h".i = 2\n'),
    "memory.json": (check_import, "\n".join(map(json.dumps, KNOWLEDGE))),
}


@pytest.mark.parametrize("path", READERS)
def test_mangled_files(path):
    check, sample = READERS[path]
    for rng in chances(path, 60):
        check(path, mangled(rng, sample, ["null", "[]", "{}", "1e999", "\\ud800", "\n## ", "\n---\n"]))


def test_mangled_secrets():
    for path, case in CASES:
        for rng in chances(case, 3):
            check_secrets(path, mangled(rng, plain(case)))


def test_mangled_patches(scanned):
    for rng in chances("patches", 15):
        path = rng.choice([path for path in SHOP if SHOP[path]])
        sides = (text.splitlines(keepends=True) for text in (SHOP[path], mangled(rng, SHOP[path])))
        patch = "".join(difflib.unified_diff(*sides, f"a/{path}", f"b/{path}"))
        patch = mangled(rng, patch, ["/dev/null", "\n@@ -0,0 +9 @@\n", "\n\\ No newline", "../", '"\\303'])
        assert count_tokens(scanned.context(f"Review this:\n{patch}", token_budget=300).text) <= 300


def test_reviews_of_mangled_applications(repo, project):
    """The shop's own files change too, so that something is broken."""
    for rng in chances("reviews", 2):
        files = SHOP | PROJECTS[rng.choice(list(PROJECTS))] | dict(rng.sample(list(SAMPLES.items()), 4))
        repo.write(files).commit("Start")
        repo.write({path: mangled(rng, text) for path, text in files.items()})
        review = project.changes(token_budget=1000)
        assert count_tokens(review.text) <= 1000
        assert {each.path for each in review.symbols} <= files.keys()
        assert not [each for each in project.status().index.skipped if "parsed" in each.reason]
        repo.git("rm", "-rfq", ".")
