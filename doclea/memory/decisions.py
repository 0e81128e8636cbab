"""Recognising a decision record, its status, and what it says of other records."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from doclea.memory.front_matter import canonical, split_front_matter
from doclea.memory.record import Status
from doclea.memory.sections import Section

_STATUS_WORDS: dict[Status, str] = {
    "superseded": r"super[sc]e+ded|overridden|overriden|replaced|obsoleted",
    "amended": r"amended",
    "rejected": r"rejected|declined|withdrawn|abandoned|refused|not (?:accepted|adopted|approved)",
    "deprecated": r"deprecated|obsolete|retired|reverted",
    "proposed": r"proposed|proposal|draft|pending|under (?:review|discussion)|in review|deferred|wip",
    "accepted": r"accepted|adopted|approved|decided|agreed|active|final|(?<!not )(?<!not-)implemented",
}
_STATUS = re.compile("|".join(rf"\b(?P<{name}>{words})\b" for name, words in _STATUS_WORDS.items()), re.I)
_RELATION = re.compile(
    r"""\b(?:
        (?P<superseded_by>(?:super[sc]e+ded|overridd?en|replaced|obsoleted|deprecated)
            (?:[ ](?:on[ ]|in[ ])?\d{4}-\d\d-\d\d)?[ _*:,(-]{0,4}(?:by|with|in[ ]favou?r[ ]of))
      | (?P<amended_by>(?:amended|modified|updated|revised)[ _-]?by)
      | (?P<supersedes>super[sc]e+d(?:es?|ing)|overrides|replaces|obsoletes|deprecates)
      | (?P<amends>amends|modifies|revises)
      | (?P<other>see|relate[sd]|completes|complements|extends|depends|requires|builds|follows|clarifies)
    )(?![a-z])""",
    re.I | re.X,
)
_PARTLY = re.compile(r"\b(?:partial(?:ly)?|partly|in part|parts? of)\b", re.I)
_HEDGE = re.compile(r"(?:\b(?:not|never|may|might|could|would|if|unless|will|nor|neither)|n't)\b", re.I)
_ABOUT_ITSELF = re.compile(r"[\W_]*+(?:$|(?:(?:note|update|status)\W+)?(?:this|it|the present)\b|part)", re.I)
_REFERENCE = re.compile(
    r"\[(?P<label>[^\[\]]{0,200})\]\(<?(?P<link>[^()<>]{1,300})>?\)"
    r"|(?<![\w./%-])(?P<file>[\w./%-]{1,300}\.(?:md|markdown|rst|adoc|txt))\b"
    r"|(?:\b(?:adr|decision|record)s?[ _#-]{0,2}|\b(?:d|dr|dec)-|#|(?:^|,|\band)[\s:*_\[\"'`]{0,6})"
    r"(?P<number>\d{1,5})\b(?![.-]\d)",
    re.I,
)
_FIELD = re.compile(r"^[ \t>*_|:-]{0,8}(status|date)[ *_]{0,4}[:|][ \t*_]{0,6}(\S.*)", re.I | re.M)
_PARTS = re.compile(
    r"(?:\d[\d.]* )?(?:the )?(?:(?P<status>status)|(?P<consequences>consequences|considered options)"
    r"|(?P<context>context(?: (?:and|&) problem statement)?|problem(?: statement)?)"
    r"|(?P<decision>(?:proposed )?decisions?(?: outcome)?))(?::(?P<rest>.*))?",
    re.I,
)
FILED = re.compile(r"(^|/)(adrs?|[\w-]*decisions?([_-](records?|log))?)/|(^|/)adr[_-]?\d")
_NUMBERED = re.compile(r"(^|/)\d{3,}[_-](?!\d)[^/]*$")
NOT_A_RECORD = re.compile(r"(^|/)(readme|index)\.\w+$|(^|[/_-])template\.\w+$")
_NUMBER = re.compile(r"(?:(?:adr|decision|dec|dr|d)[ _#-]{0,2})?(\d{1,5})\b(?![.-]\d\d?[.-]\d)", re.I)
_MAX_LINKS = 50


@dataclass(frozen=True)
class Decision:
    """Links are as written: a path from the record's folder, or `#16` for a number. `succession` resolves them."""

    status: Status | None
    date: str
    links: dict[str, tuple[str, ...]]


def status_named(text: str) -> Status | None:
    """The first status on a line; "Proposed, then accepted" and "Accepted, later deprecated" mean the later one."""
    found = [
        name for match in _STATUS.finditer(re.sub("~~[^~]*~~|_", " ", text)) for name in _STATUS_WORDS if match[name]
    ]
    if len(found) > 1 and re.search(r"\b(then|later|now)\b|->|→", text):
        return found[-1]
    return found[0] if found else None


def number_in(title: str) -> str | None:
    """`#16` for a title that opens with that number, as a link to it would be written."""
    match = _NUMBER.match(title)
    return match and f"#{int(match[1])}"


def recognise_decision(text: str, path: str, sections: Sequence[Section]) -> Decision | None:
    """By its usual headings, of which fewer are needed where its folder or its name says what it is."""
    lowered = path.lower()
    is_filed = bool(FILED.search(lowered))
    if NOT_A_RECORD.search(lowered) or not (parts_of(sections)["decision"] or is_filed or _NUMBERED.search(lowered)):
        return None
    matter = {canonical(key): value for key, value in split_front_matter(text)[0].values().items()}
    return read_decision(sections, matter, is_filed)


def parts_of(sections: Sequence[Section]) -> Counter[str]:
    """How many of the sections are a status, a context, a decision and its consequences."""
    return Counter(
        name for match, _ in _headed(sections) for name in _PARTS.groupindex if name != "rest" and match[name]
    )


def _headed(sections: Sequence[Section]) -> list[tuple[re.Match[str], Section]]:
    return [(match, each) for each in sections if each.headings and (match := _PARTS.fullmatch(each.headings[-1]))]


def read_decision(sections: Sequence[Section], matter: Mapping[str, object], is_filed: bool) -> Decision | None:
    """None if the sections have too few of a record's parts, or those of several."""
    headed, parts = _headed(sections), parts_of(sections)
    if max(parts["status"], parts["context"]) > 1 and parts["decision"] > 1:
        return None
    opening = "\n".join(section.text for section in sections[:3])[:2000].replace("\xa0", " ")
    fields = {**{match[1].lower(): match[2] for match in reversed(list(_FIELD.finditer(opening)))}, **matter}
    under_status = (f"{match['rest'] or ''}\n{section.text}" for match, section in headed if match["status"])
    status_text = "\n".join([str(fields.get("status", "")), *under_status]).strip()
    if len(parts.keys() | ({"status"} if status_text else set())) < (1 if is_filed else 2):
        return None

    declared = (f"{key} {_joined(value)}" for key, value in matter.items() if _RELATION.fullmatch(key))
    stated, body = "\n\n".join([status_text, *declared]), "\n\n".join(section.text for section in sections)
    links: dict[str, list[str]] = {}
    for relation, reference in (*_links(stated, is_status=True), *_links(body, is_status=False)):
        links.setdefault(relation, []).append(reference)
    date = re.search(r"\d{4}-\d\d-\d\d", str(fields.get("date", "")))
    unique = {relation: tuple(dict.fromkeys(found))[:_MAX_LINKS] for relation, found in links.items()}
    return Decision(_status(status_text), date[0] if date else "", unique)


def _joined(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _status(text: str) -> Status | None:
    """Of several lines that each open with a status, as in a history, the last holds."""
    lines = [line.lstrip(" \t>*_-|.:0123456789") for line in text.split("\n")]
    opening = [line for line in lines if _STATUS.match(line)]
    line = opening[-1] if opening else lines[0]
    status = status_named(line)
    return "amended" if status == "superseded" and _PARTLY.search(line) else status


def _links(text: str, is_status: bool) -> Iterator[tuple[str, str]]:
    """Outside the status, only a sentence about the record itself counts."""
    for paragraph in re.split(r"\n[ \t]*\n(?![ \t]*[*+-] +\[)", text.replace("\xa0", " ")):
        phrases = [match for match in _RELATION.finditer(paragraph) if not _is_in_link(paragraph, match.start())]
        for at, phrase in enumerate(phrases[: 2 * _MAX_LINKS]):
            relation = phrase.lastgroup or "other"
            before = re.split(r"[.!?] |\n", paragraph[max(0, phrase.start() - 200) : phrase.start()])[-1]
            if relation == "other" or _HEDGE.search(before[-30:]) or not (is_status or _ABOUT_ITSELF.match(before)):
                continue
            stop = phrases[at + 1].start() if at + 1 < len(phrases) else len(paragraph)
            after = paragraph[phrase.end() : min(stop, phrase.end() + 1000)]
            if _PARTLY.search(before[-20:] + after[:20]):
                relation = {"supersedes": "amends", "superseded_by": "amended_by"}.get(relation, relation)
            yield from ((relation, reference) for reference in _references(after, is_status))


def _is_in_link(text: str, at: int) -> bool:
    before = text[max(0, at - 300) : at]
    return before.rfind("[") > before.rfind("]") or before.rfind("](") > before.rfind(")")


def _references(text: str, bare_numbers: bool) -> Iterator[str]:
    """The records named straight after a phrase, for as long as they read as a list."""
    end = 0
    for match in _REFERENCE.finditer(text):
        gap = text[end : match.start()]
        if len(re.findall(r"\w+", gap)) > (2 if end else 4) or re.search(r"\.\s", gap):
            return
        end = match.end()
        target, _, anchor = unquote(match["link"] or match["file"] or "").partition("#")
        target = target.partition(' "')[0].strip().replace("\\_", "_").replace("\\", "/")
        if target:
            yield posixpath.basename(target.rstrip("/")) if "://" in target else target
        elif number := number_in(match["label"] or "") or number_in(anchor):
            yield number
        elif match["number"] and (bare_numbers or match[0][0].isalpha() or match["number"].startswith("0")):
            yield f"#{int(match['number'])}"
