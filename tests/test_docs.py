"""The manual's examples give what its pages show, and its links lead somewhere."""

import json
import re
import tomllib
from urllib.parse import unquote, urlsplit

import httpx2
import pytest

from doclea.context.weights import weights_from
from doclea.settings import Settings, load_settings
from tests.manual import PAGES, ROOT, Reader, fences_of, tokens_of
from tests.tools.test_http import INITIALIZE, TOKEN, served

# These show no output. The tests of links run the first page's query, and a test below the second's entry.
RUN_ELSEWHERE = {"frameworks.md", "http.md"}


@pytest.fixture
def reader(tmp_path, monkeypatch):
    return Reader(tmp_path.resolve() / "you", monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_shows_what_its_examples_give(page, reader):
    reader.follow(page)
    assert reader.compared or page.name in RUN_ELSEWHERE, "Every page needs an example with its output."


def test_the_entry_for_http_connects(reader):
    entry = next(fence.content for fence in fences_of(ROOT / "docs/http.md") if fence.info == "json")
    entry = json.loads(entry.replace("${DOCLEA_HTTP_TOKEN}", TOKEN))["mcpServers"]["doclea"]
    headers = entry["headers"] | {"Accept": "application/json, text/event-stream"}
    with served(reader.root) as url:
        url = entry["url"].replace("8765", str(urlsplit(url).port))
        reply = httpx2.post(url, json=INITIALIZE, headers=headers, timeout=120, trust_env=False)
    assert "doclea_context" in reply.text


@pytest.mark.parametrize(
    "example",
    [
        "console\n$ doclea budget --total-tokens 1000\ntotal 1001",
        "console\n$ doclea budget --total-tokens 1000\ntotal 1000\nsystem 150",
        "console\n$ doclea budget --no-such-flag",
        "console\ndoclea budget",
        "text from=README.md\nTeashop sells coffee...",
        "diff edit=README.md\n-coffee\n+tea",
    ],
)
def test_a_wrong_example_is_noticed(example, reader, tmp_path):
    (tmp_path / "page.md").write_text(f"```{example}\n```\n", encoding="utf-8")
    with pytest.raises(AssertionError, match=r"page\.md:1"):
        reader.follow(tmp_path / "page.md")


@pytest.mark.parametrize(
    "example",
    [
        pytest.param(fence.content, id=f"{page.name}:{fence.map[0] + 1}")
        for page in PAGES
        for fence in fences_of(page)
        if fence.info.startswith("toml")
    ],
)
def test_settings_are_taken(example, tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_text(example, encoding="utf-8")
    monkeypatch.setenv("DOCLEA_CONFIG", str(tmp_path / "config.toml"))
    settings = load_settings(tmp_path)
    assert settings.warnings == ()
    assert settings.model_fields_set >= tomllib.loads(example).keys()
    weights = weights_from(settings.ranking)
    for table, values in settings.ranking.items():
        assert {name: getattr(getattr(weights, table), name) for name in values} == values


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens, anchors = tokens_of(page), []
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(child.content for child in tokens[at + 1].children)
            anchors.append(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-"))
    return {f"{name}-{count}" if (count := anchors[:at].count(name)) else name for at, name in enumerate(anchors)}


def broken_links(page):
    parts = (child for token in tokens_of(page) for child in token.children or ())
    for link in filter(None, (part.attrs.get("href") or part.attrs.get("src") for part in parts)):
        address = urlsplit(link)
        target = page.parent / unquote(address.path) if address.path else page
        if address.scheme:
            continue
        if not target.exists() or (address.fragment and unquote(address.fragment) not in anchors_of(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    assert list(broken_links(page)) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text("# `The` title!\n\n[a](#the-title) [b](a.md#other) ![c](b.png)", encoding="utf-8")
    assert list(broken_links(page)) == ["a.md#other", "b.png"]


def test_every_setting_is_explained():
    text = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if name != "warnings" and not re.search(f"`{name}[`.]", text)] == []


def test_the_readme_leads_to_every_page():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text] == []
