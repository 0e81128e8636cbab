"""Fitting the ranked candidates into the budget. Room is given out by relevance first, and then each is cut to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from doclea.context.candidate import Candidate, Content, Section
from doclea.context.rendering import Outcome, render_answer, render_section
from doclea.requests import Template
from doclea.settings import Source
from doclea.text.markdown import one_line

Count = Callable[[str], int]

# A first guess, which counting then corrects.
_CHARACTERS_PER_TOKEN = 4.0
# A heading, a place and a few connections.
_FRAME_TOKENS = 60
_POINTER_TOKENS = 30
# The most that a sure hit is worth: a part of the budget, and in a small budget this many tokens.
_BEST_PART, _BEST_TOKENS = 0.35, 700
# A hit's worth grows with the square of its relevance above this, so that a weak one gets a pointer.
_WORTHLESS_BELOW = 0.2
# However small its source's share, the first section gets this much, and the first memory this much.
_FIRST_TOKENS, _FIRST_MEMORY_TOKENS = 150, 110
# When room is short, a few sections that say something beat many that only point.
_NEXT_CLAIM, _STARVED_SECTIONS = 0.8, 3


@dataclass
class Slot:
    """A candidate's place in the answer."""

    candidate: Candidate
    content: Content
    worth: int
    """The characters of body that it deserves, room permitting."""
    text: str = ""
    tokens: int = 0
    size: int = -1
    is_cut: bool = False

    @property
    def demand(self) -> int:
        return int(self.worth / _CHARACTERS_PER_TOKEN) + (_FRAME_TOKENS if self.worth else _POINTER_TOKENS)


@dataclass(frozen=True)
class Packed:
    text: str
    tokens: int
    slots: Mapping[str, Slot] = field(default_factory=dict)
    """Those that are shown, by their candidates' ids."""


@dataclass(frozen=True)
class Page:
    """What the sections go on."""

    query: str
    notes: Sequence[str]
    filtered: bool
    template: Template
    budget: int
    count: Count


def pack(candidates: Sequence[Candidate], shares: Mapping[Source, float], page: Page) -> Packed:
    """Make an answer that never exceeds the budget, from the candidates that deserve a section, best first."""
    page = _with_short_header(page)
    best = max([0.6, *(candidate.relevance for candidate in candidates)])
    slots = [_slot(candidate, best, page) for candidate in candidates]
    slots[1:] = sorted(slots[1:], key=lambda slot: -slot.candidate.relevance)
    slots.sort(key=lambda slot: not slot.candidate.is_direct_answer)
    headings = render_answer(page.query, page.notes, _parts(slots, lambda slot: "."), "found", False)
    room = page.budget - page.count(headings) + len(slots)

    allowances = _allowances(slots, shares, room)
    for source in dict.fromkeys(slot.candidate.share for slot in slots):
        own = [slot for slot in slots if slot.candidate.share == source]
        reserve = room if own[0] is slots[0] else min(room, _FIRST_MEMORY_TOKENS) if source == "rag" else 0
        room -= _fill(own, min(room, allowances[source]), reserve, page)
    for slot in slots:
        if slot.size < slot.worth and room >= _POINTER_TOKENS:
            spent = slot.tokens
            _fit(slot, spent + room, page)
            room -= slot.tokens - spent
    if slots and not any(slot.text for slot in slots):
        _fit_barely(slots[0], room, page)
    return _finish(slots, page)


def _with_short_header(page: Page) -> Page:
    """The header and the notes must leave room for an answer, whatever script they are in."""
    limit = 100
    query = page.query.strip().partition("\n")[0]
    while page.count(one_line(query, limit)) > min(30, page.budget // 8):
        limit = limit * 3 // 4
    notes = list(page.notes)
    while notes and page.count(" ".join(notes)) > page.budget * 0.4:
        notes.pop()
    return replace(page, query=one_line(query, limit), notes=notes)


def _slot(candidate: Candidate, best: float, page: Page) -> Slot:
    content = candidate.content()
    strength = max(0.0, (candidate.relevance / best - _WORTHLESS_BELOW) / (1 - _WORTHLESS_BELOW)) ** 2
    deserved = strength * content.appetite * max(_BEST_TOKENS, page.budget * _BEST_PART) * _CHARACTERS_PER_TOKEN
    usual = min(max(int(deserved), content.least), content.most or content.size)
    worth = {"compact": 0, "default": usual, "detailed": content.size}[page.template]
    return Slot(candidate, content, min(worth, content.size))


def _allowances(slots: Sequence[Slot], shares: Mapping[Source, float], room: int) -> dict[Source, int]:
    """Each source's share, with what one does not need passed on to the others."""
    demands = {source: sum(slot.demand for slot in slots if slot.candidate.share == source) for source in shares}
    allowances: dict[Source, int] = {}
    for source in sorted(shares, key=lambda source: demands[source] / (shares[source] or 1e-9)):
        open_shares = sum(share for other, share in shares.items() if other not in allowances)
        allowances[source] = min(demands[source], int(room * shares[source] / (open_shares or 1)))
        room -= allowances[source]
    return allowances


def _fill(slots: Sequence[Slot], allowance: int, reserve: int, page: Page) -> int:
    """Share an allowance among one source's slots, the better ones cut less. Returns what was spent."""
    claims = [slot.demand * slot.candidate.relevance**2 * _NEXT_CLAIM**at for at, slot in enumerate(slots)]
    spent = starved = 0
    for at, slot in enumerate(slots):
        left = allowance - spent
        fair = max(int(left * claims[at] / sum(claims[at:])), min(left, _FRAME_TOKENS + slot.content.least // 4))
        if at == 0:
            fair = max(fair, min(reserve, slot.demand if slot.candidate.is_direct_answer else _FIRST_TOKENS))
        starved += fair < min(slot.demand, _FIRST_TOKENS)
        if starved > _STARVED_SECTIONS or fair < _POINTER_TOKENS // 2:
            break
        _fit(slot, fair, page)
        spent += slot.tokens
    return spent


def _fit(slot: Slot, room: int, page: Page) -> None:
    """Render the most of a slot that fits the room. If none of it does, the slot stays as it was."""
    size = slot.worth if room >= slot.demand else max(0, int((room - _POINTER_TOKENS) * _CHARACTERS_PER_TOKEN))
    size = min(size, slot.worth)
    while size > slot.size:
        section = slot.content.cut(size)
        # A pointer to code says where to look. Half a sentence of prose says nothing.
        if slot.worth and not section.body and slot.candidate.share == "rag":
            return
        if (over := _place(slot, section, room, page)) <= 0:
            slot.size = size
            return
        # In some scripts a character is a token or more, and the usual guess would cut everything.
        measured = _CHARACTERS_PER_TOKEN if section.body.isascii() else len(section.body) / (room + over)
        excess = int(over * min(measured, _CHARACTERS_PER_TOKEN))
        size = -1 if size == 0 else max(0, min(int(size * 0.9), size - excess))


def _fit_barely(slot: Slot, room: int, page: Page) -> None:
    section = slot.content.cut(0)
    for limit in (80, 40, 20, 8):
        lead = one_line(section.lead or section.body, 2 * limit).lstrip("`~")
        bare = Section(one_line(section.title, limit), lead=lead, warning=one_line(section.warning, 60), is_cut=True)
        if _place(slot, bare, room, page) <= 0:
            return


def _place(slot: Slot, section: Section, room: int, page: Page) -> int:
    """Put a section in its slot if it fits. Returns the tokens by which it is over."""
    text = render_section(page.template, slot.candidate, section)
    tokens = page.count(text) + 1
    if tokens <= room:
        slot.text, slot.tokens, slot.is_cut = text, tokens, section.is_cut
    return tokens - room


def _finish(slots: Sequence[Slot], page: Page) -> Packed:
    """Tokens can merge where sections meet, so only the count of the whole text is trusted."""
    shown = [slot for slot in slots if slot.text]
    while True:
        outcome: Outcome = "found" if shown else "no room" if slots else "nothing"
        text = render_answer(page.query, page.notes, _parts(shown, lambda slot: slot.text), outcome, page.filtered)
        if (tokens := page.count(text)) <= page.budget or not shown:
            return Packed(text, tokens, {slot.candidate.id: slot for slot in shown})
        last = shown[-1]
        room, last.text, last.size = last.tokens - (tokens - page.budget), "", -1
        _fit(last, room, page)
        if not last.text and len(shown) == 1:
            _fit_barely(last, room, page)
        shown = [slot for slot in shown if slot.text]


def _parts(slots: Sequence[Slot], text_of: Callable[[Slot], str]) -> dict[str, list[str]]:
    sources = ("rag", "kag", "graphrag", "web")
    return {source: [text_of(slot) for slot in slots if slot.candidate.source == source] for source in sources}
