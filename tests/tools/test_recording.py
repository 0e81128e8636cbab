"""The history of calls, as servers write it and `doclea history` shows it."""

import json
import stat
import sys
import threading

from typer.testing import CliRunner

from doclea import Project
from doclea.cli.app import app
from doclea.operations.history import History
from doclea.settings import load_settings
from doclea.text.secrets import MASK
from doclea.tools.recording import _bounded
from tests.conftest import Repo
from tests.tools.calling import calling

TOKEN = "ghp_" + "7Lm2Xv9Rt4Bz8Kc1Nw6Hy3Jd5FqA1b2C3d4E"


def history(root, *words):
    result = CliRunner().invoke(app, ["history", *words, "--project", str(root)], catch_exceptions=False)
    return json.loads(result.stdout) if "--json" in words else result.stdout


def test_calls_are_kept_as_they_were_answered(shop):
    asked = {"query": "how are tokens validated?", "keywords": ["jwt"], "filters": {"languages": ["python"]}}
    with calling(shop.root) as call:
        sent = call("doclea_context", **asked)
        call("doclea_context", **asked)
        call("doclea_context", query="zebra quagga okapi")
        call("doclea_code", fails=True, symbl="x")
        call("doclea_window", query=f"use {TOKEN}", memory={"password": "hunter22"}, goal="Go. " * 1_000_000)
        stored = call.json("doclea_store", content="Wombats dig.")
    _, window, wrong, empty, again, first = calls = history(shop.root, "--json")
    assert (first["host"], first["tool"], first["arguments"], first["answer"]) == (
        "tester",
        "doclea_context",
        asked,
        sent,
    )
    assert first["evidence"] == again["evidence"] != [] and again["metadata"]["cacheHit"]
    assert [each["outcome"] for each in (first, empty, wrong)] == ["answered", "empty", "error"]
    assert (window["subject"], window["arguments"]["memory"]) == (f"use {MASK}", {"password": MASK})
    assert window["isCut"] and len(json.dumps(window)) < 150_000 and TOKEN not in json.dumps(calls)
    assert "zebra quagga" in history(shop.root) and sent[0] in history(shop.root, "6")

    folder = load_settings().data_dir / "history"
    assert sys.platform == "win32" or stat.S_IMODE(folder.stat().st_mode) == 0o700
    with Project.open(shop.root) as project:
        project.delete(stored["id"], forever=True)
    assert "Wombats" not in json.dumps(history(shop.root, "--json"))
    shop.root.rename(shop.root.with_name("moved"))
    assert history(Repo(shop.root).root, "--json") == []


def test_several_servers_keep_the_latest_and_none_if_told_so(repo):
    repo.write({".doclea/config.toml": "history_calls = 5"})
    with calling(repo.root) as one, calling(repo.root) as two:
        for number in range(12):
            (one, two)[number % 2]("allocate_budget", totalTokens=1000 + number)
    assert [each["arguments"]["totalTokens"] for each in history(repo.root, "--json")] == [*range(1011, 1006, -1)]
    assert history(repo.root, "--clear") == "Removed 5 calls.\n"
    with calling(repo.write({".doclea/config.toml": "history_calls = 0"}).root) as call:
        call("doclea_status")
    assert history(repo.root, "--json") == []


def test_a_stalled_or_full_disk_holds_up_no_call(repo, monkeypatch, caplog):
    answered = threading.Event()

    def stall(*_):
        answered.wait()
        raise OSError("No space left on device")

    monkeypatch.setattr(History, "add", stall)
    with calling(repo.root) as call:
        for _ in range(3):
            call("doclea_status")
        answered.set()
    assert caplog.text.count("No space left") == 3


def test_arguments_of_very_many_values_are_cut_before_they_are_masked():
    kept, is_cut = _bounded({"memory": {f"key{at}": ["a"] for at in range(100_000)}, "query": "Why?"})
    assert is_cut and kept["query"] == "Why?" and 1000 < len(kept["memory"]) < 10_000
    assert _bounded({"tags": ["a"] * 1001}) == ({"tags": ["a"] * 1001}, False)
