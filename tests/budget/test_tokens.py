import gzip

import pytest
import tiktoken
from hypothesis import given
from hypothesis import strategies as st
from tiktoken_ext import openai_public

from doclea.budget import tokens
from doclea.budget.tokens import count_tokens, read_table, remembering_counter, tokens_at_most
from doclea.errors import DocleaError


@pytest.fixture(scope="module", params=["cl100k_base", "o200k_base"])
def reference(request):
    """tiktoken's own definition of an encoding, given the shipped table in place of a download."""

    def shipped_table(url, expected_hash):
        assert expected_hash == tokens._HASHES[request.param]
        packed = (tokens.resources.files("doclea.budget") / "tables" / f"{request.param}.tiktoken.gz").read_bytes()
        return read_table(request.param, packed)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(openai_public, "load_tiktoken_bpe", shipped_table)
        return tiktoken.Encoding(**getattr(openai_public, request.param)())


@given(
    st.lists(st.sampled_from(["\n", "\r", " ", "\t", "#", "```", "/", ".", "a", "É", "'s", "12", "\u2028"])).map(
        "".join
    )
)
def test_counting_by_blocks_is_exact(reference, text):
    assert remembering_counter(reference.name)(text) == len(reference.encode_ordinary(text))


def test_known_counts():
    assert [count_tokens(text) for text in ("", "hello world", "<|endoftext|>", "a\ud800")] == [0, 2, 7, 2]


@given(st.text() | st.text("aB' s\n/1."))
def test_counts_are_tiktokens(reference, text):
    assert count_tokens(text, reference.name) == len(reference.encode_ordinary(text))


def test_a_long_text_is_counted_exactly(reference):
    text = "It's  a lineOf code();\n\n    of 12345 語 " * 6000
    assert count_tokens(text, reference.name) == len(reference.encode_ordinary(text))


def test_a_huge_run_of_spaces_is_counted():
    assert 9000 < count_tokens(" " * 1_200_000 + "x") < 10_000


@pytest.mark.parametrize("packed", [b"junk", gzip.compress(b"IQ== 0\n")], ids=["not gzip", "another table"])
def test_a_damaged_table_is_refused(packed):
    with pytest.raises(DocleaError, match="reinstall"):
        read_table("cl100k_base", packed)


def test_an_unknown_tokenizer_is_refused():
    with pytest.raises(DocleaError, match="cl100k_base or o200k_base"):
        count_tokens("x", "gpt2")


@given(st.text(st.characters(), max_size=40), st.integers(0, 60))
def test_the_quick_count_agrees_on_whether_a_text_fits(text, limit):
    assert (tokens_at_most(text, limit, "cl100k_base") <= limit) == (count_tokens(text) <= limit)
