"""Each limit takes what is just within it, and refuses by name what is past it. `benchmarks.limits` times them."""

import pytest

from doclea import DocleaError
from doclea.requests import ContextRequest, StoreRequest, WindowRequest
from doclea.text.terms import terms, word_terms

MB = 2**20


@pytest.mark.parametrize(
    ("request_type", "arguments", "limit", "words"),
    [
        (ContextRequest, lambda n: {"query": "é" * n}, 100_000, "100,000 characters, and this has 100,001"),
        (ContextRequest, lambda n: {"messages": [{"role": "user", "content": "x"}] * n}, 1000, "1,000 messages"),
        (ContextRequest, lambda n: {"webResults": [{"content": "x"}] * n}, 100, "100 web results"),
        (ContextRequest, lambda n: {"webResults": ({"content": "x"} for _ in range(n))}, 100, "100 web results"),
        (StoreRequest, lambda n: {"tags": ["x"] * n}, 1000, "1,000 items"),
        (WindowRequest, lambda n: {"query": "", "goal": "é" * n}, 4 * MB - 6, "8 MB"),
    ],
)
def test_a_request_is_taken_up_to_its_limit(request_type, arguments, limit, words):
    request_type.read(arguments(limit))
    with pytest.raises(DocleaError, match=words):
        request_type.read(arguments(limit + 1))


def test_a_long_list_is_refused_before_its_items_are_read():
    with pytest.raises(DocleaError, match="100 web results"):
        ContextRequest.read({"webResults": [None] * 101})


def test_a_last_message_is_a_query_too(scanned):
    with pytest.raises(DocleaError, match="100,000 characters"):
        scanned.context(messages=[{"role": "user", "content": "x" * 100_001}])


def test_a_memory_of_one_megabyte_is_kept_whole(project):
    content = "é" + " " * (MB - 3) + "."
    with pytest.raises(DocleaError, match="1 MB"):
        project.store(content + ".")
    assert project.search(id=project.store(content).id)[0].content == content


def test_a_source_file_is_read_up_to_two_megabytes(project, shop):
    source = "def at_the_limit():\n    pass\n".ljust(2 * MB, "\n")
    shop.write({"within.py": source, "past.py": source + "\n"})
    assert "within.py:1-2" in project.code("at_the_limit")
    assert {each.path: each.reason for each in project.status().index.skipped}["past.py"] == "larger than 2 MB"


def test_a_number_too_large_for_a_float_means_no_limit(scanned):
    huge = 10**400
    options = {"minDocumentChunks": huge, "maxDocumentChunks": huge}
    assert "vat_for" in scanned.context("vat_for", token_budget=huge, dynamic_limit_options=options).text
    assert scanned.search("backups", limit=huge)[0].path == "README.md"


def test_a_glob_that_would_take_exponential_time_is_refused(scanned):
    scanned.context("price", filters={"paths": ["**/a/**/b/**/*test*.*", "*/*/*/*/*/*/*/*"]})
    with pytest.raises(DocleaError, match="limit of 6 wildcards"):
        scanned.context("price", filters={"excludePaths": "*?" * 7})


def test_a_long_run_without_spaces_is_searched_but_not_kept_in_memory():
    word_terms.cache_clear()
    assert terms("用户" * 1000)[:2] == ["用户", "户用"]
    assert word_terms.cache_info().currsize == 0
