"""Fitting the ranked candidates into the budget. Room is given out by relevance first, and then each is cut to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from doclea.context.candidate import Candidate, Content, Section
from doclea.context.rendering import Outcome, render_answer, render_section
from doclea.memory.record import RELEVANCE_FLOOR
from doclea.requests import Template
from doclea.settings import Source
from doclea.text.markdown import one_line

Count = Callable[[str], int]

# A first guess, which counting then corrects.
_CHARACTERS_PER_TOKEN = 4.0
# A heading and a place, with and without a fence.
_FRAME_TOKENS, _POINTER_TOKENS = 45, 30
# A hit that only just passes the bar is worth a few lines, and a better one more, by this power of their ratio.
_FEW_LINES, _GROWTH = 280, 2.1
# When room is short, the bar rises in such steps: a few sections that say something beat many that only point.
_BAR_STEP = 1.03
# However small its source's share, the first section gets this much, and the first memory this much.
_FIRST_TOKENS, _FIRST_MEMORY_TOKENS = 150, 110
_USUAL_BUDGET = 4000


def roominess(budget: int) -> float:
    """How many times the usual budget this is. A caller who gives more wants more, so sections grow with it."""
    return max(1.0, budget / _USUAL_BUDGET)


@dataclass
class Slot:
    """A candidate's place in the answer."""

    candidate: Candidate
    content: Content
    strength: float
    """Its relevance beside the best one's."""
    worth: int = 0
    """The characters of body that it deserves, room permitting."""
    text: str = ""
    tokens: int = 0
    size: int = -1
    is_cut: bool = False

    @property
    def demand(self) -> int:
        return _tokens(self.worth)


def _tokens(characters: int) -> int:
    return int(characters / _CHARACTERS_PER_TOKEN) + (_FRAME_TOKENS if characters else _POINTER_TOKENS)


@dataclass(frozen=True)
class Packed:
    text: str
    tokens: int
    slots: Mapping[str, Slot] = field(default_factory=dict)
    """Those that are shown, by their candidates' ids."""
    is_weak: bool = False


@dataclass(frozen=True)
class Page:
    """What the sections go on."""

    query: str
    notes: Sequence[str]
    filtered: bool
    template: Template
    budget: int
    count: Count
    hint: str = ""
    """Said before the sections, if they are weak."""
    rules: str = ""
    """A list under its own heading, which stands before the code."""


def pack(candidates: Sequence[Candidate], shares: Mapping[Source, float], page: Page) -> Packed:
    """Make an answer that never exceeds the budget, from the candidates that deserve a section, best first."""
    page = _with_short_header(page)
    best = max([0.6, *(candidate.relevance for candidate in candidates)])
    slots = [Slot(candidate, candidate.content(), candidate.relevance / best) for candidate in candidates]
    for slot in slots:
        slot.worth = _worth(slot, RELEVANCE_FLOOR, page)
    slots[1:] = sorted(slots[1:], key=lambda slot: -slot.candidate.relevance)
    slots.sort(key=lambda slot: not slot.candidate.is_direct_answer)
    headings = _render(page, slots, lambda slot: ".", "found")
    room = page.budget - page.count(headings) + len(slots)

    allowances = _allowances(slots, shares, room)
    first_memory = next((slot for slot in slots if slot.candidate.share == "rag"), None)
    for slot in slots:
        if slot.candidate.is_direct_answer:
            room -= _grow(slot, min(room, _tokens(slot.content.least) + _FRAME_TOKENS), page)
        elif slot is slots[0] or slot is first_memory:
            room -= _grow(slot, min(room, _FIRST_TOKENS if slot is slots[0] else _FIRST_MEMORY_TOKENS), page)
    for source in dict.fromkeys(slot.candidate.share for slot in slots):
        own = [slot for slot in slots if slot.candidate.share == source]
        room -= _fill(own, min(room, allowances[source] - sum(slot.tokens for slot in own)), page)
    for slot in slots:
        room -= _grow(slot, room, page)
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
    hint = (
        page.hint
        if not page.hint or page.count(" ".join([*notes, page.hint])) <= page.budget * 0.4
        else "Weak matches."
    )
    return replace(page, query=one_line(query, limit), notes=notes, hint=hint)


def _worth(slot: Slot, bar: float, page: Page) -> int:
    content, scale = slot.content, roominess(page.budget)
    deserved = _FEW_LINES * scale * content.appetite * max(1, slot.strength / bar) ** _GROWTH
    usual = min(max(deserved, content.least), scale * (content.most or content.size))
    return int(min({"compact": 0, "default": usual, "detailed": content.size}[page.template], content.size))


def _allowances(slots: Sequence[Slot], shares: Mapping[Source, float], room: int) -> dict[Source, int]:
    """Each source's share, with what one does not need passed on to the others."""
    demands = {source: sum(slot.demand for slot in slots if slot.candidate.share == source) for source in shares}
    allowances: dict[Source, int] = {}
    for source in sorted(shares, key=lambda source: demands[source] / (shares[source] or 1e-9)):
        open_shares = sum(share for other, share in shares.items() if other not in allowances)
        allowances[source] = min(demands[source], int(room * shares[source] / (open_shares or 1)))
        room -= allowances[source]
    return allowances


def _fill(slots: Sequence[Slot], allowance: int, page: Page) -> int:
    """Share an allowance among one source's slots, raising the bar until they fit. Returns what was spent."""
    bar, best = RELEVANCE_FLOOR, max(slot.strength for slot in slots)
    while True:
        sizes = [(slot, _worth(slot, bar, page)) for slot in slots if slot.strength >= min(bar, best)]
        if bar > best or sum(max(0, _tokens(size) - slot.tokens) for slot, size in sizes) <= allowance:
            break
        bar *= _BAR_STEP
    spent = 0
    for slot, size in sizes:
        spent += _grow(slot, allowance - spent, page, size)
    return spent


def _grow(slot: Slot, room: int, page: Page, size: int | None = None) -> int:
    """Give a slot up to this much more room, on the way to a size or to all it is worth. Returns what that took."""
    before, size = slot.tokens, slot.worth if size is None else size
    if slot.size < size and room >= _POINTER_TOKENS // 2:
        _fit(slot, before + room, size, page)
    return slot.tokens - before


def _fit(slot: Slot, room: int, size: int, page: Page) -> None:
    """Render the most of a slot that fits the room. If none of it does, the slot stays as it was."""
    size = min(size, max(0, int((room - _POINTER_TOKENS // 2) * _CHARACTERS_PER_TOKEN * 1.2)))
    while size > slot.size:
        section = slot.content.cut(size)
        # A pointer to code says where to look. Half a sentence of prose says nothing.
        if slot.worth and not section.body and slot.candidate.share == "rag":
            return
        if (over := _place(slot, section, room, page)) <= 0:
            slot.size = size
            return
        # Paths, numbers and some scripts take far more tokens than the guess, which would then cut everything.
        excess = int(over * min(len(section.body) / (room + over), _CHARACTERS_PER_TOKEN))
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
        text = _render(page, shown, lambda slot: slot.text, outcome)
        if (tokens := page.count(text)) <= page.budget or not shown:
            return Packed(text, tokens, {slot.candidate.id: slot for slot in shown}, bool(page.hint))
        last = shown[-1]
        room, last.text, last.size = last.tokens - (tokens - page.budget), "", -1
        _fit(last, room, last.worth, page)
        if not last.text and len(shown) == 1:
            _fit_barely(last, room, page)
        shown = [slot for slot in shown if slot.text]


def _render(page: Page, slots: Sequence[Slot], text_of: Callable[[Slot], str], outcome: Outcome) -> str:
    sources = ("rag", "kag", "graphrag", "web")
    parts = {source: [text_of(slot) for slot in slots if slot.candidate.source == source] for source in sources}
    return render_answer(
        query=page.query,
        notes=page.notes,
        hint=page.hint,
        rules=page.rules,
        parts=parts,
        outcome=outcome,
        filtered=page.filtered,
    )
