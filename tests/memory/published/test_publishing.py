import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from benchmarks.object_store import client_variables
from doclea import DocleaError, Project
from doclea.group import ProjectGroup
from doclea.memory.index import shared_table, table
from doclea.memory.index.rows import Row, rows_of
from doclea.memory.index.shared_table import SharedTable
from doclea.memory.index.table import Table, connect
from doclea.memory.published.naming import TABLE, project_name
from doclea.memory.published.publisher import Publisher, carried_over
from doclea.memory.record import Record, RecordFilter
from doclea.query import read_query
from doclea.tools.catalog import TOOLS
from tests.conftest import Repo

RECORD = "# {}\n\n## Status\n\n{}\n\n## Context\n\n{}\n\n## Decision\n\n{}\n"
KEY = "sk_live_" + "4eC39HqLyjWDarjtT1zdp7dc"
BILLING = {
    "docs/adr/0001-mail.md": RECORD.format("Mail", "Superseded by 0002", "Invoices must reach people.", "Use Postfix."),
    "docs/adr/0002-ses.md": RECORD.format("Hosted delivery", "Accepted", "Servers cost time.", "Use Amazon SES."),
    "README.md": f"# Billing\n\nRefunds take five days. The key is {KEY}.\n",
    ".doclea/memories/cents.md": "---\ntags: [money]\n---\nAmounts are integer cents, since floats lose pennies.",
}


def publish(repo, uri, **options):
    with Project.open(repo.root) as project:
        return project.publish(uri, **options)


def reader(root, uri, **settings):
    root.mkdir(exist_ok=True)
    return Project.open(root, settings={"collections": {"team": uri}, "collection_timeout": 120} | settings)


def published(uri):
    return [row.record for row in Table(connect(uri), TABLE, "").passing(RecordFilter())]


@pytest.fixture
def billing(tmp_path):
    repo = Repo(tmp_path / "checkout").write(BILLING)
    repo.git("remote", "add", "origin", "git@git.example.invalid:acme/billing.git")
    repo.commit("Start")
    return repo


def test_others_find_what_was_published_and_publishing_again_replaces_only_that(billing, shop, uri, tmp_path):
    result, commit = publish(billing, uri), billing.git("rev-parse", "HEAD").strip()
    assert (result.project, result.commit, result.memories, result.documents) == ("acme/billing", commit, 1, 3)
    publish(Repo(tmp_path / "depot").write({"README.md": "# Depot\n\nVans leave at nine."}), uri)

    with reader(shop.root, uri) as project:
        answer = project.context("why not floats for amounts of money?")
        assert "integer cents" in answer.text and "\n> " not in answer.text
        assert f"team: acme/billing | .doclea/memories/cents.md | commit {commit[:10]}" in answer.text
        new, old = project.search("do invoices go through Postfix?", filters={"type": "decision"})
        assert (new.path, new.project, old.superseded_by) == ("docs/adr/0002-ses.md", "acme/billing", [new.id])
        listed = project.search(filters={"collections": ["team"]})
        assert len(listed) == 5 and all(project.search(id=each.id)[0].content == each.content for each in listed)
        assert [each.tags for each in project.search("amounts", filters={"tags": ["money"]})] == [["money"]]
        assert not project.search("when do the vans leave?", filters={"collections": ["docs"]})
        assert project.search("when do the vans leave?", filters={"stale": False})[0].project == "depot"
        own_only = RecordFilter(ids=frozenset({"docs:README.md#"}))
        assert not project.snapshot().library.search(read_query("vans leave"), None, own_only)
        with pytest.raises(DocleaError, match="published by another project"):
            project.delete(new.id)

        (billing.root / ".doclea/memories/cents.md").unlink()
        publish(billing.write({"README.md": "# Billing\n\nRefunds take two days.\n"}), uri)
        assert "integer cents" not in project.context("why not floats for amounts of money?").text
        assert [each.content for each in project.search("how long do refunds take?")] == ["Refunds take two days."]
        publish(billing, uri, remove=True)
        assert [each.project for each in project.search(filters={"collections": ["team"]})] == ["depot"]


def test_only_what_differs_is_written_again_and_answers_are_cached_until_then(billing, folder_uri, tmp_path):
    first = publish(billing, folder_uri).commit
    with reader(tmp_path / "empty", folder_uri) as project:
        entry = project.context("how long do refunds take?").evidence[0].memory
        assert (entry.project, entry.commit) == ("acme/billing", first)
        billing.write({"code.py": ""}).commit("Add code")
        publish(billing, folder_uri)
        assert project.context("how long do refunds take?").metadata.cache_hit
        billing.write({"README.md": "# Billing\n\nRefunds take two days.\n"}).commit("Hurry")
        second = publish(billing, folder_uri).commit
        assert f"commit {second[:10]}" in project.context("how long do refunds take?").text
    commits = {each.path: each.commit for each in published(folder_uri)}
    assert (commits["README.md"], commits["docs/adr/0002-ses.md"]) == (second, first)


def test_two_publishers_of_one_project_never_mix_their_changes(folder_uri):
    def rows(commit, *texts):
        return rows_of([Record(str(at), content=text, project="p", commit=commit) for at, text in enumerate(texts)])

    publisher = Publisher(folder_uri, "model", "key", 2)
    publisher.replace("p", base := rows("1", "Same", "Old", "Old"))
    editions = [
        carried_over(rows("2", "Same", "New", "Old"), base),
        carried_over(rows("3", "Same", "Old", "New"), base),
    ]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(partial(publisher.replace, "p"), editions))
    assert sorted(each.content for each in published(folder_uri)) == ["New", "Old", "Same"]


def test_a_large_table_keeps_its_statistics_and_finds_what_came_after_them(folder_uri, monkeypatch):
    monkeypatch.setattr(shared_table, "_SAMPLE", 20)
    monkeypatch.setattr(table, "_COUNTED_TERMS", 0)
    publisher = Publisher(folder_uri, "model", "key", 2)
    pages = [Record(f"docs:{at}", "docs", content=f"Van v{at}", path=f"{at}.md", project="depot") for at in range(40)]
    for project, records in (("depot", pages), ("shop", [Record("a", content="Quokkas", project="shop")])):
        publisher.replace(project, rows_of(records))
        publisher.optimize()
    large = SharedTable(connect(folder_uri), TABLE, "key")
    assert (large.totals[0].sum(), large.unindexed()[0]) == (40, 1)
    assert [large.frequency(term) for term in ("van", "v7", "quokka", "absent")] == [40, 1, 1, 0]
    assert "shop" in {row.record.project for row in large.candidates(["quokka"], None, RecordFilter(), 5)}
    publisher.replace("depot", [])
    publisher.optimize(purge=True)
    assert SharedTable(connect(folder_uri), TABLE, "key").totals[0].sum() == 1


def test_many_passages_get_a_vector_index_that_finds_the_nearest(folder_uri):
    vectors = np.random.default_rng(0).standard_normal((2100, 1, 32))
    vectors = (vectors / np.linalg.norm(vectors, axis=2, keepdims=True)).astype(np.float16)
    rows = [Row(Record(str(at), content="a", project="p"), ((0, 1),), "\na", each) for at, each in enumerate(vectors)]
    publisher = Publisher(folder_uri, "model", "key", 32)
    publisher.replace("p", rows)
    publisher.optimize()
    assert "vectors_0" in {each.name for each in connect(folder_uri).open_table(TABLE).list_indices()}
    found = SharedTable(connect(folder_uri), TABLE, "key").candidates([], vectors[7, 0], RecordFilter(), 3)
    assert "7" in {row.record.id for row in found}


def test_projects_asked_as_one_read_a_collection_once_and_skip_all_their_own_rows(billing, folder_uri, tmp_path):
    publish(billing, folder_uri)
    billing.write({"README.md": "# Billing\n\nRefunds take two days.\n"})
    collections = {"team": folder_uri, "lost": f"{folder_uri}2"}
    with (
        reader(tmp_path / "empty", folder_uri, collections=collections) as empty,
        reader(billing.root, folder_uri, collections=collections) as own,
    ):
        group = ProjectGroup({"empty": empty, "own": own}, ["empty", "own"])
        text = group.context("how long do refunds take?").text
        assert [each.content for each in group.search("how long do refunds take?")] == ["Refunds take two days."]
    assert "two days" in text and "five days" not in text and text.count("lost was not searched") == 1


def test_nothing_personal_or_secret_is_published_and_a_project_does_not_find_its_own_old_text(billing, folder_uri):
    with reader(billing.root, folder_uri) as project:
        mine = project.store(content="My quokka prefers decimals.", scope="personal", supersedes=["cents"])
        project.store(content="The second plan holds.", supersedes=[mine.id])
        project.publish(folder_uri)
        project.delete("cents")
        assert "integer cents" not in project.context("why not floats for amounts of money?").text
    records = published(folder_uri)
    assert len(records) == 5 and "quokka" not in repr(records) and KEY[8:] not in repr(records)


def test_a_reader_with_another_model_searches_by_words_and_a_publisher_is_refused(billing, folder_uri, tmp_path):
    other = Publisher(folder_uri, "other/model", "other-key", 2)
    (row,) = rows_of([Record("vans", title="Vans", content="Vans leave at nine.", project="depot")])
    other.replace("depot", [Row(row.record, row.spans, row.terms, np.array([[0, 1]], np.float16))])
    with reader(tmp_path / "empty", folder_uri) as project:
        assert [each.id for each in project.search("when do vans leave?")] == ["team:depot:vans"]
    with pytest.raises(DocleaError, match="other/model"):
        publish(billing, folder_uri)


def test_a_table_that_is_missing_or_of_another_format_is_named(billing, folder_uri, tmp_path, monkeypatch):
    with reader(tmp_path / "empty", folder_uri) as project:
        assert "nothing is published at its URI" in project.context("refunds").text
        publish(billing, folder_uri)
        assert "\n> " not in project.context("refunds").text
        assert (tmp_path / "our store" / f"{TABLE}.lance").is_dir()
        monkeypatch.setattr(table, "FORMAT", 2)
        assert "it is in format 1" in project.context("refunds").text
        assert "it is in format 1" in project.status().warnings[0]


def test_a_tool_and_a_window_name_the_source_and_a_collection_that_is_missing(billing, folder_uri, tmp_path):
    publish(billing, folder_uri)
    search = next(tool for tool in TOOLS if tool.name == "doclea_search")
    with reader(tmp_path / "empty", folder_uri, collections={"team": folder_uri, "lost": f"{folder_uri}2"}) as project:
        listed = json.loads(search.run(project, search.arguments.read({"query": "refunds"}))[0])
        window = project.window("how long do refunds take?").text
    assert listed["results"][0]["project"] == "acme/billing" and "lost was not searched" in listed["note"]
    assert "acme/billing" in window and "five days" in window and "lost was not searched" in window


def test_the_terms_of_a_published_format_never_change():
    record = Record("a", title="Retries", content="parseHTTPHeader_v2 retried cafés 订单超时", project="acme/shop")
    assert (table.FORMAT, rows_of([record])[0].terms) == (
        1,
        "retri shop\npars http header v2 parsehttpheaderv2 retri cafe 订单 单超 超时",
    )


def test_publishers_at_once_neither_lose_nor_double_a_project(uri):
    def write(number):
        name = f"p{number % 2}"
        records = [Record(id, content=f"Run {number}.", project=name) for id in ("shared", f"own{number}")]
        publisher = Publisher(uri, "model", "key", 2)
        publisher.replace(name, rows_of(records))
        publisher.optimize()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(write, range(4)))
    records = published(uri)
    assert sorted(each.project for each in records) == ["p0", "p0", "p1", "p1"]
    assert len({(each.project, each.content) for each in records}) == 2


def test_a_store_that_is_down_gives_its_cause(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for name, value in client_variables(f"http://127.0.0.1:{closed.getsockname()[1]}").items():
            monkeypatch.setenv(name, value)
        with pytest.raises(DocleaError, match=r"^Could not publish to s3://company/all: [^{]*refused[^{]*$"):
            Publisher("s3://company/all", "model", "key", 2)


def test_a_store_that_hangs_is_named_and_the_command_ends(scanned, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        variables = client_variables(f"http://127.0.0.1:{silent.getsockname()[1]}")
        for name, value in (variables | {"DOCLEA_COLLECTIONS": json.dumps({"team": "s3://company/all"})}).items():
            monkeypatch.setenv(name, value)
        command = [sys.executable, "-m", "doclea", "context", "vat_for", "--project", scanned.root]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "> The collection team was not searched" in done.stdout and "within 1.5 s" in done.stdout
    assert "def vat_for" in done.stdout and not done.stderr


@pytest.mark.parametrize("bad", ["folder", "https://example.invalid/a", "s3://", "file://a/b", "s3://key:secret@b/c"])
def test_a_bad_uri_is_refused_without_being_repeated(project, bad):
    with pytest.raises(DocleaError, match="give") as refusal:
        project.publish(bad)
    assert "key:secret" not in str(refusal.value)


def test_an_empty_project_is_refused_and_a_projects_own_file_names_no_collection(repo, folder_uri):
    repo.write({".doclea/config.toml": f"[collections]\nteam = '{folder_uri}'"})
    with Project.open(repo.root) as project:
        assert project.settings.collections == {}
        with pytest.raises(DocleaError, match="--remove"):
            project.publish(folder_uri)


@pytest.mark.parametrize(
    ("origin", "name"),
    [
        ("https://ci:token@git.example.invalid:8443/acme/web/shop.git/", "acme/web/shop"),
        ("ssh://git@git.example.invalid/acme/shop", "acme/shop"),
        ("git.example.invalid:acme/shop.git", "acme/shop"),
        ("/srv/git/shop.git", "shop"),
        ("file:///srv/git/shop/.git", "shop"),
        (None, "repo"),
    ],
)
def test_a_project_is_named_by_its_origin(repo, origin, name):
    if origin:
        repo.git("remote", "add", "origin", origin)
    repo.write({"api/a.md": ""})
    assert (project_name(repo.root), project_name(repo.root / "api")) == (name, f"{name}/api")
