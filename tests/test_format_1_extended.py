"""What was first stored after `format-1`, with every format's number still 1. Never change a file of the fixture.

In the data folder, `KEY` stands for a name that depends on where the project is.
"""

import json
import shutil
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from doclea import Project
from doclea.cli.app import app
from doclea.tuning.labels import read_cases
from tests.conftest import Repo
from tests.test_format_1 import contents, folder_for

FIXTURE = Path(__file__).parent / "fixtures" / "format-1-extended"
EXPORT = (FIXTURE / "export.jsonl").read_text(encoding="utf-8")
EXPORTED = {each["title"]: each for each in map(json.loads, EXPORT.splitlines())}
RENEWALS, DESK = EXPORTED["Renewals"]["id"], EXPORTED["My desk"]["id"]
ANCHORED = ["renew", "askRenewal", "loans.renewals", "POST /loans/{id}/renewal", "barcodeLength"]


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A new clone in the first one's place. Versions and calls are named by their time, and are made a day old."""
    repo = Repo(shutil.copytree(FIXTURE / "project", tmp_path.resolve() / "library"))
    repo.git("remote", "add", "origin", "https://example.invalid/town/library.git")
    data = shutil.copytree(FIXTURE / "data", tmp_path / "data", copy_function=shutil.copy)
    timed = {
        path: path.stem.partition("-")[0] for name in ("versions", "history") for path in (data / name).rglob("*.json*")
    }
    shift = time.time_ns() - 24 * 3600 * 10**9 - max(map(int, timed.values()))
    for path, written in timed.items():
        later = f"{int(written) + shift:0{len(written)}}"
        path.write_bytes(path.read_bytes().replace(written.encode(), later.encode()))
        path.rename(path.with_name(path.name.replace(written, later)))
    git = repo.root / ".git"
    (data / "history" / "KEY").rename(data / "history" / f"{folder_for(git)}-{git.stat().st_ino}")
    for path in list(data.rglob("KEY")):
        path.rename(path.with_name(folder_for(repo.root)))
    monkeypatch.setenv("DOCLEA_DATA_DIR", str(data))
    return repo


@pytest.fixture
def project(clone):
    with Project.open(clone.root) as opened:
        yield opened


def test_every_value_reads_back_and_reading_changes_no_byte(project, tmp_path):
    folders = project.root / ".doclea", project.root / "kiosk", tmp_path / "data"
    before = contents(*folders)
    assert {each["title"]: each for each in project.export_memories(personal=True)} == EXPORTED
    assert sorted(EXPORTED) == ["Bookmobile", "My desk", "No fines", "Renewals", "Scanner", "Stamps"]
    assert "three weeks" in project.rules_for("web/new/Fine.vue")
    assert "three weeks" not in project.rules_for("web/legacy/Fine.vue")
    assert "MEMORY: branch:Valby;desk:3\n" in project.window("loans", thread="Late shift").text
    with Project.open(project.root, settings={"shared": True}) as shared:
        assert "MEMORY: open:9-17\n" in shared.window("loans", thread="Team").text
    settings = project.settings
    assert (settings.history_calls, settings.shares) == (50, {"code": {"kag": 0.7}})
    assert settings.ranking == {"fusion": {"novelty": 0.05}}

    (case,) = read_cases((project.root / ".doclea/questions.jsonl").read_text(encoding="utf-8"))
    evidence = project.context(case.request().model_copy(update={"include_evidence": True})).evidence
    assert (case.keywords, len(case.relevant), len(case.irrelevant)) == (("renew", "loan"), 2, 1)
    assert all(any(map(target.is_met_by, evidence)) for target in case.relevant)

    status = project.scan(vectors=False)
    assert (status.index.skipped, status.warnings) == ([], [])
    assert (
        contents(*folders).items()
        >= {path: data for path, data in before.items() if "owners" not in path.parts}.items()
    )


def test_anchors_on_routes_columns_and_components_are_fresh_until_their_code_changes(project):
    def anchors():
        return {anchor.symbol: anchor.status for anchor in project.search(id=RENEWALS)[0].anchors}

    assert anchors() == dict.fromkeys(ANCHORED, "fresh")
    for name in ("app.py", "schema.sql", "web/Loan.vue", "kiosk/scanner.dart"):
        path = project.root / name
        path.write_bytes(path.read_bytes().translate(bytes.maketrans(b"0123", b"6789")).replace(b'l")', b'l", a=1)'))
    assert anchors() == dict.fromkeys(ANCHORED, "changed")


def test_earlier_versions_are_restored(project):
    def restored(id, steps=1):
        (memory,) = project.search(id=project.restore(id, steps=steps).id)
        return memory.content, memory.scope, memory.status

    assert restored(RENEWALS, 2) == ("Renewals last two weeks.", "project", None)
    assert restored(DESK) == ("My desk is the one by the window.", "personal", None)
    (fines,) = (path.name for path in (FIXTURE / "data/versions/KEY").glob("fines-*"))
    assert restored(fines) == ("Fines are paid in cash.", "project", "superseded")
    assert fines in project.search(id=EXPORTED["No fines"]["id"])[0].supersedes


def test_another_repository_in_the_same_place_gets_no_personal_memory(clone):
    clone.git("remote", "set-url", "origin", "https://example.invalid/other.git")
    with Project.open(clone.root) as project:
        assert {each["title"] for each in project.export_memories(personal=True)} == EXPORTED.keys() - {"My desk"}


def test_the_history_is_shown(clone):
    calls = json.loads(CliRunner().invoke(app, ["history", "--json", "--project", str(clone.root)]).stdout)
    assert [(each["tool"], each["outcome"]) for each in calls] == [
        ("doclea_context", "answered"),
        ("doclea_code", "error"),
        ("doclea_search", "answered"),
    ]
    assert calls[0]["arguments"] == {"query": "barcodeLength", "tokenBudget": 150}
    assert "return 13;" in calls[0]["answer"][0] and calls[0]["evidence"]


def test_its_export_imports_to_the_same_memories(repo):
    with Project.open(repo.root) as project:
        assert project.import_memories(EXPORT) == len(EXPORTED)
        assert {each["title"]: each for each in project.export_memories(personal=True)} == EXPORTED


def test_its_published_table_is_searched_and_takes_another_project(repo, tmp_path):
    def found(query):
        best = project.search(query, filters={"collections": "town"})[0]
        return best.project, best.content

    uri = shutil.copytree(FIXTURE / "published", tmp_path / "published").as_uri()
    renewals = "town/library", EXPORTED["Renewals"]["content"]
    with Project.open(repo.root, settings={"collections": {"town": uri}, "collection_timeout": 600}) as project:
        assert found("how long do renewals last?") == renewals
        assert "no e-mail" in found("why are late notices mailed on paper?")[1]
        project.store("The pool closes in August.")
        project.publish(uri, name="town/pool")
        assert found("pool August") == ("town/pool", "The pool closes in August.")
        assert found("how long do renewals last?") == renewals
