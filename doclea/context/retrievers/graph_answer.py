"""The call graph's own answer to a question such as "who calls this?", and the first of the symbols that it lists."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from doclea.context.candidate import Candidate, Content, Section
from doclea.context.excerpts.lists import cut_list
from doclea.context.retrievers.code_sections import Quote, code_candidate, place
from doclea.graph.relations import Reporter
from doclea.graph.relations.questions import GraphAnswer, answer_question
from doclea.graph.store.code_graph import Node
from doclea.indexing.snapshot import Snapshot
from doclea.query import Query
from doclea.text.markdown import one_line

# The answer lists them all; this many are also shown, each only around the line that makes the link.
_RELATED_SHOWN, _RELATED_APPETITE = 3, 0.1


def graph_answer(snapshot: Snapshot, query: Query, allowed: Callable[[str], bool]) -> Iterator[tuple[Node, Candidate]]:
    if answer := answer_question(Reporter(snapshot.graph, snapshot.lines, snapshot.texts, allowed), query):
        yield from graph_sections(snapshot, answer, allowed)


def graph_sections(
    snapshot: Snapshot, answer: GraphAnswer, allowed: Callable[[str], bool]
) -> Iterator[tuple[Node, Candidate]]:
    graph = snapshot.graph
    ends = {answer.subject, *answer.related}
    for at, node in enumerate(map(graph.node, answer.related[:_RELATED_SHOWN])):
        if node.index != answer.bearer and allowed(node.path) and (lines := snapshot.lines(node.path)):
            focus = {link.line for link in graph.outgoing(node.index, ("calls", "references")) if link.other in ends}
            quote = Quote(node, lines, {}, answer.focus or focus, appetite=_RELATED_APPETITE)
            yield node, replace(code_candidate(graph, quote, {}, 1 - 0.05 * at), why="the call graph leads to it")
    if allowed((node := graph.node(answer.bearer)).path):
        yield (
            node,
            replace(
                code_candidate(graph, Quote(node, [], {}), {}, 0.9),
                id=f"flow:{node.id}" if answer.is_found else node.id,
                title=answer.title,
                content=partial(_content, place(node) * (answer.subject == node.index), answer),
                why="the question is about its place in the call graph",
                is_direct_answer=True,
            ),
        )


def _content(lead: str, answer: GraphAnswer) -> Content:
    """With room for one line, that gives the totals."""
    lines, title = answer.lines, one_line(answer.title)
    size = sum(len(line) + 1 for line in lines)

    def cut(room: int) -> Section:
        if room <= len(lines[0]):
            return Section(title, lead=lines[0], is_cut=len(lines) > 1)
        body, is_cut = cut_list(lines, room)
        return Section(title, lead=lead, body=body, is_cut=is_cut)

    return Content(size, cut, least=size)
