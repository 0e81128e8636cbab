"""One relation of one symbol as Markdown, within a token budget."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from math import ceil

from doclea.graph import Relation
from doclea.graph.languages.conventions import conventions_of
from doclea.graph.model import TYPE_KINDS
from doclea.graph.relations import neighbours
from doclea.graph.relations.holders import Holder, fitted_lines, holder_lines, largest
from doclea.graph.relations.keys import key_uses
from doclea.graph.relations.listings import QUOTED_HOLDERS, Listing, Report
from doclea.graph.relations.mentions import looks_like_code
from doclea.graph.relations.occurrences import known_as
from doclea.graph.relations.reports import Reporter
from doclea.graph.relations.subjects import Subject, located, named, place, some, subjects_of, unknown_symbol
from doclea.graph.store.code_graph import CodeGraph, Node
from doclea.text.markdown import code_span, counted, fenced, one_line
from doclea.text.secrets import mask_credentials
from doclea.text.sentences import cut_text

Count = Callable[[str], int]

# No line of a list takes fewer tokens, which bounds how many are worth writing.
_MIN_LINE_TOKENS = 5
_NAMESAKES = 2
_OUTLINE_LINES = 30
# Lists of this length come before the paths of files that merely hold the name.
_LEAST_ITEMS = 6


def describe(reporter: Reporter, symbol: str, relation: Relation, depth: int | None, budget: int, count: Count) -> str:
    """Without a `depth`, callers and callees are the direct ones, and implementations and impact go all the way."""
    graph = reporter.graph
    subjects, namesakes = subjects_of(graph, symbol)
    renamed = {} if subjects else known_as(graph, reporter.texts, symbol)
    subjects += [Subject((graph.node(index),)) for index in renamed]
    if not subjects and (key := _key(reporter, symbol)):
        return fitted(key, "", budget, count)
    if not subjects:
        raise unknown_symbol(graph, symbol)
    if len(subjects) > 1:
        return fitted(_candidates(symbol, subjects + namesakes), "", budget, count)
    subject = subjects[0]
    places = [place(other.main.path, other.main.symbol.name_line) for other in namesakes]
    note = f"Others of this name, not meant here: {some(places, _NAMESAKES)}." if places else ""
    if renamed:
        note = f"{code_span(one_line(symbol, 60))} is another name for it, as at {renamed[subject.main.index]}."
    if relation == "definition":
        return _definition(reporter, subject, note, budget, count)
    report = {
        "callers": reporter.callers,
        "callees": reporter.callees,
        "implementations": reporter.implementations,
        "impact": reporter.impact,
    }[relation](subject, depth)
    return fitted(report, note, budget, count)


def _key(reporter: Reporter, text: str) -> Report | None:
    """A translation's key, a setting or a property is no symbol, yet it has uses."""
    key = text.strip().strip("`'\"")
    if not looks_like_code(key) or not (found := key_uses(reporter.graph, reporter.texts, reporter.allowed, key)):
        return None
    summary = f"It is no symbol. {found.summary}"
    return Report(one_line(key, 80), summary, unlisted=found.holders, holders_heading="Occurrences")


def _candidates(symbol: str, subjects: Sequence[Subject]) -> Report:
    items = (f"- {located(subject.main)} ({subject.main.kind})" for subject in subjects)
    summary = f"It names {len(subjects):,} symbols. Ask again with a qualified name or a path:line."
    return Report(f"{one_line(symbol, 60)} is ambiguous", summary, [Listing("Candidates", len(subjects), items)])


def fitted(report: Report, note: str, budget: int, count: Count) -> str:
    """Every file that holds the symbol's name is named before the lists grow long, or at least counted."""
    listings = [listing for listing in report.listings if listing.total]
    written = [list(islice(listing.items, budget // _MIN_LINE_TOKENS)) for listing in listings]

    @cache
    def lists(size: int) -> tuple[str, list[Holder]]:
        blocks, unlisted = [f"# {one_line(report.title, 200)}", report.summary], []
        for listing, items in zip(listings, written, strict=True):
            # The main list fills first, so that a small budget is not spent on headings.
            shown = items[: size if listing is listings[0] else int(size * listing.share)]
            if not shown:
                unlisted.append(f"{listing.heading.partition(',')[0].lower()} ({listing.total:,})")
                continue
            rest = [f"- ... and {listing.total - len(shown):,} more"] if len(shown) < listing.total else []
            blocks.append("\n".join([f"## {listing.heading}", *shown, *rest]))
        blocks += [f"Left out for the budget: {', '.join(unlisted)}."] if unlisted else []
        return (text := "\n\n".join(blocks)), report.holders_beside(text)

    def render(size: int, held: list[str]) -> str:
        elsewhere = "\n".join([f"## {report.holders_heading}", *held]) if held else ""
        # Text is masked as it is read, but the names of files and branches are not.
        return mask_credentials("\n\n".join(filter(None, [lists(size)[0], elsewhere, note])))

    def with_holders(size: int, named: int | None) -> str:
        return render(size, holder_lines(lists(size)[1], 0, named))

    most = max((ceil(len(items) / listing.share) for listing, items in zip(listings, written, strict=True)), default=0)
    size = largest(most, lambda size: count(with_holders(size, None)) <= budget)
    if size < min(most, _LEAST_ITEMS):
        size = largest(min(most, _LEAST_ITEMS), lambda size: count(with_holders(size, 0)) <= budget)
    held = fitted_lines(lists(size)[1], QUOTED_HOLDERS, lambda held: count(render(size, held)) <= budget)
    return _largest(lambda _: render(size, held), 0, budget, count)


def _definition(reporter: Reporter, subject: Subject, note: str, budget: int, count: Count) -> str:
    node = subject.main
    title, routed = one_line(node.label, 200), ""
    if handlers := [reporter.graph.node(link.other) for link in reporter.graph.outgoing(node.index, ["routes"])]:
        routed = f"route {place(node.path, node.symbol.name_line)}, handled by {some(list(map(named, handlers)), 4)}: "
        subject = Subject((node := handlers[0],))
    start, end = node.symbol.start_line, node.symbol.end_line
    head = [f"# {title}", f"{routed}{node.kind} {place(node.path, start)}-{end}"]
    head[1] += f"; {bases}" if (bases := reporter.bases(subject)) else ""
    if others := [place(other.path, other.symbol.name_line) for other in subject.nodes[1:]]:
        verb = "declared" if all(other.symbol.is_stub for other in subject.nodes[1:]) else "defined or declared"
        head[1] += f". Also {verb} at {some(others, 4)}"
    tail = [note] if note else []
    if (text := reporter.lines(node.path)) is None:
        whole = "\n\n".join([*head, "The file has just changed. Ask again for its source.", *tail])
        return _largest(lambda _: whole, 0, budget, count)
    first = _with_comment(text, node)
    source = text[first - 1 : end]

    def render(size: int, gap: range = range(0)) -> str:
        pieces = [source[: min(size, gap.start)], source[gap.stop : size]]
        body = [fenced("\n".join(piece), node.language) for piece in pieces if piece]
        left_out = [f"{first + gap.start}-{first + gap.stop - 1}"] if gap and size > gap.stop else []
        if size < len(source):
            left_out.append(f"{first + (size if size > gap.stop else min(size, gap.start))}-{end}")
        rest = [f"Left out for the budget: lines {' and '.join(left_out)}."] if left_out else []
        return "\n\n".join([*head, *body, *rest, *tail])

    if len(source) <= budget and count(whole := render(len(source))) <= budget:
        return whole
    is_long = len(source) > _OUTLINE_LINES
    if (
        is_long
        and node.kind in (*TYPE_KINDS, "file", "module")
        and (outline := _outline(reporter.graph, node, head[1]))
    ):
        return fitted(outline, note, budget, count)
    gap = _documentation(source, node, start - first)
    return _largest(lambda size: render(size, gap), min(len(source), len(gap) + budget), budget, count)


def _documentation(source: list[str], node: Node, comment_lines: int) -> range:
    """The lines that give way to the code: the comment above it, or a docstring after its opening lines."""
    inner = conventions_of(node.language).inner_docstring
    return inner(source) if inner and node.symbol.doc else range(comment_lines)


def _outline(graph: CodeGraph, node: Node, summary: str) -> Report | None:
    """The members' signatures say more of a long type than its first lines do."""
    inside = [index for index in neighbours.members(graph, node) if index != node.index]
    direct = [graph.node(index) for index in graph.children(node.index) or inside]
    direct.sort(key=lambda member: member.kind in ("field", "variable", "constant", "type"))
    if not direct:
        return None
    lines = counted(node.symbol.end_line - node.symbol.start_line + 1, "line")
    purpose = one_line(cut_text(node.symbol.doc.partition("\n\n")[0], 160), 160)
    summary += f". Its {lines} exceed the budget; ask for a member.{f' {purpose}' if purpose else ''}"
    items = (
        f"- {code_span(one_line(member.symbol.signature or member.label, 120))} line {member.symbol.name_line}"
        for member in direct
    )
    return Report(node.label, summary, [Listing("Members", len(direct), items)])


def _with_comment(text: list[str], node: Node) -> int:
    """The first line of a symbol, or of the comment that documents it."""
    first = node.symbol.start_line
    while node.symbol.doc and first > 1 and text[first - 2].lstrip().startswith(("#", "//", "/*", "*", "--")):
        first -= 1
    return first


def _largest(render: Callable[[int], str], most: int, budget: int, count: Count) -> str:
    """The largest rendering that fits. If even the smallest does not, it is cut."""
    smallest = render(0)
    if count(smallest) > budget:
        return _largest(lambda size: f"{smallest[:size]}... (cut)" if size else "", len(smallest), budget, count)
    return render(largest(most, lambda size: count(render(size)) <= budget))
