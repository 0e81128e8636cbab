import pytest
from hypothesis import given
from hypothesis import strategies as st

from doclea.text.sentences import cut_text, first_sentence, passage_spans, sentence_spans

FRAGMENTS = [
    "word",
    "Word",
    "e.g.",
    "v2.1",
    ".",
    "...",
    "!",
    "。",
    " ",
    " ",
    "\n",
    "\n\n",
    "- ",
    "# ",
    "```",
    "`",
    "語",
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=60).map("".join) | st.text(max_size=80)


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Use a cache, e.g. Redis.", "It is fast."],
        ["We ship v2.1 with os.path support.", "Then v3.0.", "Done!"],
        ["Call `a. B` first.", "Why?", "nobody knows."],
        ["Dr. Lee and John F. Kennedy met (see Fig. 3).", "It is written in C.", "It works."],
        ["Logs, metrics, etc. are kept.", "So are traces, etc.", "Nothing else is."],
        ['He said "stop."', "She did."],
        ["It picks a ? b : c and waits... then exits."],
        ["A wrapped line\ngoes on here.", "Next."],
    ],
)
def test_only_real_sentence_ends_count(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_full_width_stop_needs_no_space():
    assert sentences("这是第一句。「第二句！」第三句") == ["这是第一句。", "「第二句！」", "第三句"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_layout_ends_sentences_and_a_fenced_block_stays_whole(newline):
    block = "```py\nx = 1. # One. Two.\n\n- y\n```".replace("\n", newline)
    parts = ["# 1. Title", "Intro", "- first", "2. Second item.", block, "After" + newline, "Last"]
    assert sentences(newline.join(parts)) == [part.strip() for part in parts]


def test_passages_end_at_sentences_and_long_code_at_lines():
    text = "One two three. " * 3 + "\n```\n" + "call(a. b)\n" * 4 + "```"
    assert [text[start:end] for start, end in passage_spans(text, 31)] == [
        "One two three. One two three.",
        "One two three. \n```\ncall(a. b)",
        "call(a. b)\ncall(a. b)",
        "call(a. b)\n```",
    ]


@pytest.mark.parametrize(
    ("text", "limit", "expected"),
    [
        ("Short.", 6, "Short."),
        ("First one. Second one.", 21, "First one."),
        ("See e.g. the long manual.", 16, "See e.g. the..."),
        ("第一句。第二句。", 7, "第一句。"),
        ("abcdefghij", 7, "abcd..."),
        ("abcdefghij", 2, ""),
    ],
)
def test_cut_text(text, limit, expected):
    assert cut_text(text, limit) == expected


@given(texts, st.integers(1, 40))
def test_spans_are_ordered_trimmed_and_cover_the_text(text, size):
    for spans in (sentence_spans(text), passage_spans(text, size)):
        parts = [text[start:end] for start, end in spans]
        assert all(part and part == part.strip() for part in parts)
        assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(end - start <= size for start, end in passage_spans(text, size))
    assert first_sentence(text) == "".join(text[start:end] for start, end in sentence_spans(text)[:1])


@given(texts, st.integers(0, 60))
def test_a_cut_is_a_start_of_the_text_within_its_limit(text, limit):
    cut = cut_text(text, limit)
    assert len(cut) <= limit
    assert text.strip().startswith(cut.removesuffix("..."))
