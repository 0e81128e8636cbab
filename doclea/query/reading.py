"""Reading a question. A pasted issue has a title, names, frames and messages, each a signal apart."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise

from doclea.budget.limits import Complexity
from doclea.files.roles import Role
from doclea.query.filler import FILLER, FILLER_WEIGHT, without_courtesy
from doclea.query.intents import fitted_model, intents_of, route_of
from doclea.query.intents.features import Word, clauses_of, plain, words_of
from doclea.query.intents.vocabulary import NAME, kind_of
from doclea.query.lists import list_asked
from doclea.query.model import Intent, Keywords, Query, RelationAsked
from doclea.query.phrases import key_quoted, phrase_quoted, version_asked
from doclea.query.ways import with_way
from doclea.settings import Route
from doclea.text.markdown import without_terminal_codes
from doclea.text.terms import STOPWORDS, WORD, split_identifier, stem, terms
from doclea.text.traces import stack_frames

# From this many words, or with several lines, a question is a report: most of it is background.
_REPORT_WORDS = 40
# How much a term counts by where it stands. The title of a report says what the rest is about.
_TITLE, _PROSE, _CODE, _BACKGROUND = 3.0, 1.0, 0.6, 0.3
# A plain word may be a symbol's name by chance; one that is written as code is meant as one.
_PLAIN_NAME = 0.3
# A look-up is about this short, and a question this long has several things to ask.
_SIMPLE_WORDS, _COMPLEX_WORDS = 6, 30
_MAX_NAMES = 60
_MAX_MESSAGES = 6
# A longer keyword is a phrase, which no identifier spells whole.
_COMPOUND_PARTS = 4

_FENCED = re.compile(r"^ *(?:```|~~~).*?(?:^ *(?:```|~~~) *$|\Z)", re.M | re.S)
_URL = re.compile(r"https?://\S+")
_ADDRESS = re.compile(
    r"(?<![^\s\"'`(])((?:GET|POST|PUT|PATCH|DELETE) )?(?:https?://[^\s/]{1,100}|localhost:\d+)?"
    r"((?:/[\w@{}%-]++(?:[.:][\w{}-]++)*+){1,12})"
)
# What an issue template and a list of installed versions look like.
_BOILERPLATE = re.compile(
    r"^\s{0,8}(#{1,6} .{0,60}|\*\*[^*\n]{1,60}\*\*:?|[-*] \[[ xX]\] .*|</?(details|summary).*"
    r"|[-*]? ?[\w. -]{1,30}(:|==| ) {0,30}(v?\d+\.\d.{0,60}|None))[ \t]*$",
    re.M,
)
_CODE_LINE = re.compile(r"\s{4}|\t|\s*(>>>|\.\.\.|\$ |In \[|Out\[|File \"|at |E  )")
_NAME = re.compile(r"(?<![\w$])[$@]?[^\W\d][\w$]{0,100}(?:(?:\.|::|#|->)[$]?[^\W\d][\w$]{0,100}){0,8}[!?]?")
_SEPARATOR = re.compile(r"\.|::|#|->")
_PATH = re.compile(r"(?<![\w./\\-])(?:[\w.@-]{0,100}[/\\]){0,20}[\w.-]{1,100}\.[a-zA-Z]{1,6}(?![\w(])")
_MESSAGE = re.compile(
    r"(?:Error|Exception|Warning|error|panic|WARNING|ERROR)\w{0,20}: ([^\n]{12,200})|\"([^\"\n]{15,200})\""
)
# As people type quotes. Below a report's title, single ones are mostly a program's.
_QUOTED = re.compile(r"(?<!\w)['‘“]([^'’”\n]{15,200})['’”](?!\w)")
_ASKS_FOR = {
    Role.TEST: r"tests|specs|tested|(unit|integration|e2e|the|which|what|a) test(?! client| runner)|^test for",
    Role.EXAMPLE: r"examples|(an?|the) (example|demo|sample)|demos|benchmarks?",
    Role.GENERATED: r"generated (code|files?|stubs?|client)",
    Role.VENDORED: r"vendored|third[- ]party code",
    Role.DATA: r"ya?ml|toml|ini|xml|css|workflows?|ci|(config|json|settings) files?",
}
_ROLE_WORDS = {role: re.compile(rf"\b({words})\b", re.I) for role, words in _ASKS_FOR.items()}


_SENTENCE = re.compile(r"(?:how|wh(?:at|y|ere|en|ich|o)|i|is|does|can|explain)\b", re.I)
_ACTOR = re.compile(r"\b(?:how|why|does|did|do|can|will|would|should|in) (?=([a-z]+)(?:[ ?]|$))", re.I)
_TROUBLE = re.compile(r"bug|error|reproduc|expected|fail|crash|exception|broken|wrong|incorrect|instead|```", re.I)
_KINDS_OF_SYMBOL = frozenset(terms("function method class"))
_EXACT = re.compile(r"""(?P<mark>["'`])(?P<quoted>[^"`\n]{2,200})(?P=mark)|(?:[A-Z]{3,7} (?=/))?(?P<bare>\S{2,200})""")
_COMMIT = re.compile(r"(?:commit )?((?=[a-f]*\d)[0-9a-f]{7,64})", re.I)
_DIFF = re.compile(r"^(?:diff --git .*\n(?:[a-z].*\n){0,6})?--- .*\n\+\+\+ .*\n@@ -\d", re.M)


def read_query(
    text: str,
    keywords: Sequence[str] = (),
    background: str = "",
    own_names: Collection[str] = (),
    rejected: Sequence[str] = (),
) -> Query:
    """`background` is what was said earlier, whose words count a little. `own_names` are the project's."""
    pasted = without_terminal_codes(text).replace("\r\n", "\n")
    lines = [line.rstrip() for line in without_courtesy(pasted).split("\n") if line.strip()]
    text = "\n".join(lines)
    frames = stack_frames(text)[:_MAX_NAMES]
    is_report = len(lines) > 2 or len(text.split()) >= _REPORT_WORDS
    title, _, rest = text.partition("\n") if is_report else (text, "", "")
    if len(title) > 300:
        title, rest = title[:300], text[300:]
    prose, code = _prose_and_code(rest)

    weights: dict[str, float] = {}
    names: dict[tuple[str, ...], float] = {}
    for part, weight in ((title, _TITLE if is_report else 1.0), (prose, _PROSE), (code, _CODE)):
        for term, count in Counter(terms(part)).items():
            weights[term] = weights.get(term, 0.0) + weight * (1 + math.log(count) if is_report else 1)
        for name, surety in _names(part, plain_words=part is title).items():
            names[name] = min(1.0, names.get(name, 0.0) + surety * (weight / _TITLE if is_report else 1))

    as_code = [name for name, surety in names.items() if surety >= 1]
    in_prose = weights.keys() - {term for name in as_code for term in terms(" ".join(name))}
    is_sentence = not is_report and bool(_SENTENCE.match(text))
    is_word = len(text.split()) == 1
    # "Why is parse_url like this?" asks for the same code as the name alone.
    is_name = is_word or (is_sentence and len(as_code) == 1 and in_prose <= FILLER | _KINDS_OF_SYMBOL)
    if is_name:
        names = dict.fromkeys(names if is_word else as_code, 1.0)
    filler = in_prose & FILLER if (is_sentence or is_report) and not weights.keys() <= FILLER else set()
    earlier = [term for term in dict.fromkeys(terms(background)) if term not in weights]

    words = [word.lower() for word in WORD.findall(title)]
    compounds = {stem(a + b) for a, b in pairwise(words) if a.isalpha() and b.isalpha() and not {a, b} & STOPWORDS}
    paths = [text] * is_word + _PATH.findall(text) if is_report or not frames else []
    exact, commit, diff = _EXACT.fullmatch(text), _COMMIT.fullmatch(text), _DIFF.search(pasted)
    literals = [*(a or b for a, b in _MESSAGE.findall(text)), *_QUOTED.findall(title)]
    said = words_of(text, {name.lower() for name in own_names})
    intents, relations = _intents(tuple(said))
    is_pasted = is_report and len(lines) > 1 and (NAME in plain(said) or _TROUBLE.search(text))
    if is_report:  # In a report, a phrase such as "who calls" is an aside.
        intents, relations = intents & {"why"} | {"search"}, []
    if intents == {"overview"}:  # Any page may say "this project".
        whole = terms(" ".join(word for word in words if kind_of(word) == "WHOLE"))
        weights, filler = {term: weight for term, weight in weights.items() if term not in whole}, filler - {*whole}
    query = Query(
        text=text,
        route="code" if is_pasted or (frames and len(lines) > 1) else _route(tuple(said), intents),
        intents=intents,
        relations=relations,
        complexity=_complexity(said),
        is_report=is_report,
        is_name=is_name,
        exact=exact["quoted"] or exact["bare"].rstrip("?") if exact else None,
        commit=commit[1].lower() if commit else None,
        diff=pasted[diff.start() :] if diff else None,
        summary=_spaced(title) if not is_report else f"{title} {' '.join(prose.split())}"[:300],
        terms=dict.fromkeys(earlier, _BACKGROUND) | weights | {t: weights[t] * FILLER_WEIGHT for t in filler},
        background=earlier,
        compounds=frozenset(compounds.difference(weights, earlier)),
        actors=frozenset(in_prose.intersection(terms(" ".join(_ACTOR.findall(title)))) if is_sentence else ()),
        names={
            name: surety
            for name, surety in Counter(names).most_common(_MAX_NAMES)
            if is_report or surety >= 1 or filler.isdisjoint(terms(name[-1]))
        },
        proper_names=frozenset() if is_report else _proper_names(text),
        paths=list(dict.fromkeys(paths))[:_MAX_NAMES],
        frames=frames,
        literals=list(dict.fromkeys(literals))[:_MAX_MESSAGES],
        roles=frozenset(role for role, asks in _ROLE_WORDS.items() if not is_report and asks.search(title)),
        keywords=_read_keywords(keywords),
        rejected=rejected,
        listed=None if is_report else list_asked(title),
        phrase=None if is_report else phrase_quoted(title),
        key=None if is_report else key_quoted(title),
        versioned="" if is_report else version_asked(title),
        urls=list(dict.fromkeys(map("".join, _ADDRESS.findall(text))))[:_MAX_MESSAGES],
    )
    return with_way(query)


# A question is read before the project is known, to see if it asks for a review, and again with the project's names.
@lru_cache(maxsize=8)
def _intents(words: tuple[Word, ...]) -> tuple[frozenset[Intent], list[RelationAsked]]:
    return intents_of(list(words), fitted_model())


@lru_cache(maxsize=8)
def _route(words: tuple[Word, ...], intents: frozenset[Intent]) -> Route:
    return route_of(list(words), intents, fitted_model())


def _complexity(words: list[Word]) -> Complexity:
    """A short look-up is simple. A comparison, several questions in one, or a long text is complex."""
    kinds = [kind_of(word.plain) for word in words if word.plain not in "?!,.:;"]
    compares = len(kinds) > 3 and ("COMPARE" in kinds or not {"vs", "versus"}.isdisjoint(plain(words)))
    if len(kinds) >= _COMPLEX_WORDS or compares or (len(kinds) >= 2 * _SIMPLE_WORDS and len(clauses_of(words)) > 1):
        return "complex"
    return "simple" if len(kinds) <= _SIMPLE_WORDS and {"HOW", "WHY", "EXPLAIN"}.isdisjoint(kinds) else "moderate"


def _read_keywords(keywords: Sequence[str]) -> Keywords:
    written = list(dict.fromkeys(part for each in keywords for part in map(str.strip, each.split(",")) if part))
    weights: dict[str, float] = {}
    for keyword in written:
        parts = [part for word in WORD.findall(keyword) for part in split_identifier(word)]
        found = dict.fromkeys(terms(keyword), 1 / max(1, len(parts)))
        if 1 < len(parts) <= _COMPOUND_PARTS:
            found[stem("".join(parts))] = 1.0
        for term, weight in found.items():
            weights[term] = min(1.0, weights.get(term, 0.0) + weight)
    return Keywords(written, weights)


def _prose_and_code(body: str) -> tuple[str, str]:
    first, *commented = body.split("<!--")
    body = _URL.sub(" ", first + "".join(part.partition("-->")[2] for part in commented))
    code = [block.partition("\n")[2] for block in _FENCED.findall(body)]
    prose: list[str] = []
    for line in _FENCED.sub("", body).split("\n"):
        (code if _CODE_LINE.match(line) else prose).append(line)
    return _BOILERPLATE.sub("", "\n".join(prose)), _BOILERPLATE.sub("", "\n".join(code))


def _names(text: str, plain_words: bool) -> dict[tuple[str, ...], float]:
    names: dict[tuple[str, ...], float] = {}
    for match in _NAME.finditer(text):
        written = match[0].lstrip("@").rstrip("!?")
        parts = tuple(_SEPARATOR.split(written))
        before, after = text[max(0, match.start() - 1) : match.start()], text[match.end() : match.end() + 1]
        as_code = len(parts) > 1 or "_" in written or before in ("`", ".") or after == "("
        capitalised = written[0].isupper() and match.start() > 0 and written.lower() not in STOPWORDS
        if as_code or (len(split_identifier(written)) > 1 and not written.isupper()):
            surety = 1.0
        elif capitalised:
            surety = 2 * _PLAIN_NAME
        elif plain_words and written.lower() not in STOPWORDS:
            surety = _PLAIN_NAME
        else:
            continue
        names[parts] = max(surety, names.get(parts, 0.0))
        if len(parts) > 1:
            names.setdefault(parts[:-1], _PLAIN_NAME)
    return names


def _proper_names(text: str) -> frozenset[tuple[str, ...]]:
    words = [(at, word) for sentence in re.split(r"[.!?:]", text) for at, word in enumerate(WORD.findall(sentence))]
    # In a question that is shouted, or written as a headline, capitals mark nothing.
    if not any(word.islower() for _, word in words):
        words = [(0, word) for _, word in words if not word.isupper()]
    named = (word for at, word in words if "_" in word or any(map(str.isupper, word if at else word[1:])))
    return frozenset(found for word in named if not FILLER.issuperset(found := tuple(terms(word))))


def _spaced(text: str) -> str:
    """The model knows words, not identifiers."""
    return WORD.sub(lambda word: " ".join(split_identifier(word[0])) if word[0].isascii() else word[0], text)
