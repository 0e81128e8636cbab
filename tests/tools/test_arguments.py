"""Arguments as agents really write them."""

import json

import pytest

from doclea import DocleaError, Project
from doclea.budget.tokens import count_tokens
from doclea.errors import shortened
from doclea.tools.catalog import TOOLS


def call(project, name, **given):
    tool = next(tool for tool in TOOLS if tool.name == name)
    return tool.run(project, tool.arguments.read(given))[-1]


def files_found(project, **filters):
    evidence = project.context("the price of a basket, the total of an invoice", filters=filters).evidence
    return {entry.code.file_path for entry in evidence if entry.code}


@pytest.mark.parametrize("glob", ["{root}/web", "{root}/web/cart.ts", "{root}/**/*.ts", "*.{{ts,tsx}}", "/web"])
def test_paths_may_be_absolute_or_have_braces(scanned, glob):
    glob = glob.format(root=scanned.root)
    assert files_found(scanned, paths=glob) == {"web/cart.ts"}
    rest = files_found(scanned, exclude_paths=glob)
    assert "shop/billing/invoices.py" in rest
    assert "web/cart.ts" not in rest


def test_the_root_stands_for_every_file_and_narrows_a_search_too(scanned):
    assert files_found(scanned, paths=str(scanned.root)) == files_found(scanned)
    found = scanned.search("backups", filters={"paths": str(scanned.root / "README.md")})
    assert found[0].path == "README.md"


def test_braces_are_bounded(scanned):
    with pytest.raises(DocleaError, match="limit of 1,000 globs"):
        scanned.context("price", filters={"paths": "{a,b}" * 100})


def test_a_memory_holds_separate_tags_and_no_path_of_this_machine(project):
    stored = project.store("Prices are in cents.", tags="web, money", related_files=str(project.root / "web/cart.ts"))
    (memory,) = project.search(filters={"tags": "money,web"})
    assert (memory.id, memory.tags, memory.related_files) == (stored.id, ["web", "money"], ["web/cart.ts"])


def test_a_window_writes_values_that_are_not_text_as_readable_json(scanned):
    text = scanned.window("x", memory={"towns": ["Köln"]}, tool_outputs=[{"name": "ls", "output": {"n": 1}}]).text
    assert 'towns:["Köln"]' in text
    assert 'ls: {"n": 1}' in text


def test_half_an_emoji_is_repaired_at_any_depth(scanned):
    text = scanned.window(
        "\ud83d", memory={"k\ud83d": ["\ude00"]}, tool_outputs='[{"name":"a","output":"\\ud83d"}]'
    ).text
    assert text.count("\ufffd") == 3


def test_a_search_keeps_within_max_answer_tokens(shop):
    with Project.open(shop.root, settings={"max_answer_tokens": 300}) as project:
        project.import_memories("\n".join(json.dumps({"content": f"Rule {n} holds."}) for n in range(8)))
        text = call(project, "doclea_search")
        assert count_tokens(text) <= 300
        assert 1 < len(json.loads(text)["results"]) < 8
        assert json.loads(text)["hasMore"]
        assert json.loads(call(project, "doclea_search", filters={"tags": "none"})) == {"results": [], "hasMore": False}


def test_a_search_says_when_files_are_pending(project, monkeypatch):
    monkeypatch.setattr("doclea.indexing.code.CodeUpdater.update", lambda *_: None)
    assert "8 files pending" in json.loads(call(project, "doclea_search"))["note"]


def test_commits_are_not_counted_as_pending_files(project, shop, monkeypatch):
    project.scan()
    monkeypatch.setattr("doclea.memory.sources.commits.CommitSource.scan", lambda *_: None)
    progress = project.status().index.progress
    assert (progress.done, progress.pending_files) == (False, 0)
    assert "commit messages are pending" in project.context("vat_for").text


def test_the_same_text_again_keeps_what_was_chosen_and_says_so(project):
    first = project.store("Use Postgres for orders.", title="Orders", type="decision")
    again = project.store("Use Postgres for orders.", title="Other", type="note", importance=0.9, scope="personal")
    assert (again.id, again.path) == (first.id, first.path)
    assert "keeps its title and type and scope" in again.note
    (memory,) = project.search(id=first.id)
    assert (memory.title, memory.type, memory.importance) == ("Orders", "decision", 0.9)


def test_a_list_holds_documents_only_when_it_asks_for_them(project):
    stored = project.store("Wombats dig.")
    assert [memory.id for memory in project.search(filters={"type": "note"})] == [stored.id]
    assert {memory.collection for memory in project.search(filters={"paths": ["**/*.md"]})} == {"docs"}


def test_text_in_place_of_an_object_is_told_the_keys(project):
    with pytest.raises(DocleaError, match="give an object, with the keys title, url, content"):
        project.context("vat_for", web_results="some text")


@pytest.mark.parametrize(("can_wait", "advice"), [(True, "it will be anchored"), (False, "Confirm it later")])
def test_a_store_during_indexing_says_how_to_get_its_anchors(project, monkeypatch, can_wait, advice):
    def fill_the_disk(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        if not can_wait:
            patch.setattr("doclea.operations.anchors.write_atomically", fill_the_disk)
        patch.setattr("doclea.indexing.code.CodeUpdater.update", lambda *_: None)
        early = project.store("`vat_for` rounds down on purpose.")
    assert early.anchors == []
    assert advice in early.note
    confirmed = project.store(id=early.id, confirm=True)
    assert ([anchor.symbol for anchor in confirmed.anchors], confirmed.note) == (["vat_for"], None)


def test_long_lists_and_messages_are_cut_and_say_so(shop):
    shop.write({".doclea/config.toml": "".join(f"{'k' * 5000}{n} = 1\n" for n in range(40))})
    shop.write({f"images/{n}.png": "" for n in range(70)})
    with Project.open(shop.root) as project:
        project.store("Wombats dig.", tags=[f"t{n}" for n in range(100)], related_files=[f"f{n}" for n in range(40)])
        (listed,) = json.loads(call(project, "doclea_search"))["results"]
        assert (len(listed["tags"]), listed["tagsLeftOut"]) == (30, 70)
        assert listed.keys() >= {"id", "title", "type", "tags", "importance", "path", "collection", "stale", "content"}
        assert len(json.loads(call(project, "doclea_search", id=listed["id"]))["tags"]) == 100
        report = json.loads(call(project, "doclea_context", query="wombats", includeEvidence=True))
        assert report["evidence"][0]["memory"]["relatedFilesLeftOut"] == 10
        status = json.loads(text := call(project, "doclea_status"))
        assert (len(status["index"]["skipped"]), status["index"]["skippedCount"]) == (50, 70)
        assert (status["warnings"][-1], len(text) < 10_000) == ("And 25 more like these.", True)
    assert shortened("Bad: " + "x" * 99_999 + " Change it.").endswith(" Change it.")
    assert "[98,600 characters left out]" in shortened("x" * 100_000)
