"""A short stress run passes, and each of its checks notices the fault that it is there for."""

import gc
import re
import sys
import threading
import time
import weakref

import psutil
import pytest

from benchmarks import kills
from benchmarks.ledgers import Memories, Sources, Violation
from benchmarks.stress import growth_in
from benchmarks.wire import Client, ToolError
from benchmarks.workload import User
from doclea import DocleaError, Project
from doclea.files.stamps import let_stamps_settle
from doclea.files.tree import FileTree
from doclea.graph.store.index import CodeIndex
from doclea.memory.files import writer
from doclea.tools.catalog import TOOLS
from tests.shop import DECISION, SHOP

PATHS = [path for path in SHOP if path.endswith(".py") and SHOP[path]]
TAXES = "shop/billing/taxes.py"


def user_of(project, memories):
    def call(name, **arguments):
        tool = next(tool for tool in TOOLS if tool.name == name)
        try:
            return tool.run(project, tool.arguments.read(arguments))
        except DocleaError as error:
            raise ToolError(str(error)) from error

    return User("tester", call, Sources(project.root, SHOP), memories, PATHS)


def test_many_calls_leave_no_more_open_and_nothing_at_work(shop, tmp_path):
    def at_rest():
        while busy := [each for each in set(threading.enumerate()) - others if re.match("doclea-(?!query)", each.name)]:
            busy[0].join(60)
            assert not busy[0].is_alive(), f"{busy[0].name} never rests"
        gc.collect()
        return len([each for each in psutil.Process().open_files() if str(tmp_path) in each.path])

    shop.commit("Start")
    memories, others = Memories(), set(threading.enumerate())
    with Project.open(shop.root, settings={"cache_dir": tmp_path / "cache"}, background=True) as project:
        user = user_of(project, memories)
        for _ in range(60):
            user.act()
        # Five connections, each with a file and its log, and a shared index for each of the three logs.
        assert at_rest() <= 13
        assert user.counts["quotes checked"] and user.counts["edits seen at once"] and user.counts["memories read back"]
        assert not memories.faults(
            list(project.export_memories(personal=True)), list(shop.root.glob(".doclea/memories/*"))
        )


def test_an_edit_that_does_not_show_is_noticed(project, monkeypatch):
    let_stamps_settle()  # Files written within the clock's last tick would stay pending, which excuses an answer.
    listing = FileTree(project.root).poll()
    monkeypatch.setattr(FileTree, "poll", lambda _: listing)
    with pytest.raises(Violation, match="but the answer was"):
        user_of(project, Memories()).edit_and_ask()


def test_old_source_is_noticed(project, monkeypatch):
    user = user_of(project, Memories())
    monkeypatch.setattr(CodeIndex, "lines", lambda _, graph, path: ["", *SHOP[path].split("\n")])
    with pytest.raises(Violation, match="not on disk"):
        user.define()


@pytest.mark.parametrize("lost", ["write_atomically", "delete"])
def test_a_change_that_was_acknowledged_but_not_made_is_noticed(project, monkeypatch, lost):
    memories = Memories()
    user = user_of(project, memories)
    user.store()
    monkeypatch.setattr(writer, lost, lambda *_: None)
    user.delete() if lost == "delete" else user.update()
    assert memories.faults(list(project.export_memories(personal=True)), [])
    if lost != "delete":
        with pytest.raises(Violation, match="and not one of"):
            user.read_back()


def test_a_quote_must_be_of_a_version_that_was_on_disk_during_the_call(project, shop):
    sources, asked = Sources(shop.root, SHOP), time.monotonic()
    answers = [project.context("vat_for").text, project.code("vat_for")]
    sources.write(TAXES, SHOP[TAXES].replace("100", "101"))
    for answer in answers:
        assert sources.check(answer, asked)
        with pytest.raises(Violation):
            sources.check(answer, time.monotonic() + 1)
        with pytest.raises(Violation):
            sources.check(answer.replace("taxes.py:6-8", "taxes.py:5-7"), asked)


def test_lost_doubled_and_stray_memories_are_named(tmp_path):
    memories = Memories()
    memories.stored("a", "One.")
    memories.stored_by_several("b", "Two.", "tag")
    a, b = {"id": "a", "content": "One."}, {"id": "b", "content": "Two.", "tags": ["tag"]}
    assert not memories.faults([a, b], [tmp_path / "a.md", tmp_path / "b.md"])
    assert "holds None" in memories.faults([b], [])[0]
    assert "lost the tags" in memories.faults([a, b | {"tags": []}], [])[0]
    assert "2 memories hold" in memories.faults([a, b, a | {"id": "c"}], [])[1]
    assert "litter" in memories.faults([a, b], [tmp_path / ".doclea-1.tmp"])[0]


def test_steady_growth_is_told_from_warming_up_and_from_a_spike():
    assert not growth_in([(400 + min(step, 9) * 10, 30, 20, 10 + 20 * (step == 38)) for step in range(40)])
    assert len(growth_in([(400 + step, 30 + step, 20 + step, 10 + step) for step in range(40)])) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="the stress run needs Linux")
def test_a_server_that_ends_by_itself_or_stays_behind_is_named(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(kills, "_EXIT_SECONDS", 0)
    processes = kills.Processes(shop.root, {}, tmp_path / "log")
    failing = processes.start("serve", "--no-such-option")
    with pytest.raises(Violation, match="ended by itself"), processes.watched(failing):
        Client(failing)
    with processes.start("serve"):
        assert processes.left_behind()


def test_a_question_keeps_nothing_of_an_old_index_alive(shop, tmp_path):
    """A server seldom looks for cycles, so one that held an index would add it to the memory with every edit."""
    with Project.open(shop.root, settings={"cache_dir": tmp_path / "cache"}) as project:
        project.store(**DECISION)
        project.scan()
        gc.collect()  # LanceDB's error for a table that is not there yet is a cycle, and holds the store's frames.
        gc.disable()
        try:
            for question in ("why are taxes rounded?", "who calls checkout", "give me an overview", "TAX_RATE"):
                project.context(question)
            snapshot = project.snapshot()
            old = weakref.ref(snapshot.graph), weakref.ref(snapshot.lines(TAXES))
            del snapshot
            gc.freeze()  # As good as old: the collection after a scan passes over those.
            shop.write({TAXES: SHOP[TAXES] + "\n\ndef added():\n    pass\n"})
            project.scan()
            assert "def added" in project.context("added").text
            assert [each() for each in old] == [None, None]
        finally:
            gc.unfreeze()
            gc.enable()
