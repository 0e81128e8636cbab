"""The review of a change, asked for by its revision or in a question."""

from collections.abc import Callable, Mapping
from functools import partial

from doclea.budget.limits import dynamic_limits, parse_limit_options
from doclea.budget.tokens import count_tokens
from doclea.context.answer import Answer, Metadata, RewriteReport
from doclea.context.changes import Changes
from doclea.context.review import Beyond, review_of
from doclea.errors import DocleaError
from doclea.files.git import GitError
from doclea.files.revisions import UnknownRevisionError, span_of
from doclea.graph.changes.diffs import diff_of
from doclea.graph.changes.patches import diff_of_patch
from doclea.graph.changes.versions import Indexed
from doclea.indexing.snapshot import Snapshot
from doclea.query import Query
from doclea.query.conversation import Rewrite
from doclea.requests import ChangesRequest, ContextRequest
from doclea.settings import Settings


def changes(snapshot: Snapshot, request: ChangesRequest, settings: Settings, beyond: Beyond | None = None) -> Changes:
    count = partial(count_tokens, tokenizer=settings.tokenizer)
    try:
        diff = diff_of(indexed(snapshot), span_of(snapshot.root, request.revision))
    except GitError as error:
        raise DocleaError(f"The change cannot be read: {error}.") from error
    return review_of(snapshot, diff, settings.budget(request.token_budget), count, beyond)


def answer(
    snapshot: Snapshot,
    query: Query,
    request: ContextRequest,
    rewrite: Rewrite,
    settings: Settings,
    timings: Mapping[str, float],
    review_revision: Callable[[ChangesRequest], Changes],
) -> Answer | None:
    """None if the question only looked like one about a change."""
    budget, count = settings.budget(request.token_budget), partial(count_tokens, tokenizer=settings.tokenizer)
    if query.diff:
        if not (diff := diff_of_patch(indexed(snapshot), query.diff)).files:
            return None
        review = review_of(snapshot, diff, budget, count)
    else:
        try:
            review = review_revision(ChangesRequest.read({"revision": query.commit, "token_budget": budget}))
        except UnknownRevisionError:
            return None
    limits = dynamic_limits(query.complexity, budget, parse_limit_options(request.dynamic_limit_options))
    metadata = Metadata(
        total_tokens=count(review.text),
        token_budget=budget,
        route=query.route,
        shares={"kag": 1.0},
        sections_included=1,
        rag_sections=0,
        kag_sections=1,
        graphrag_sections=0,
        web_sections=0,
        truncated="\n- ... and " in review.text,
        weak=False,
        cache_hit=False,
        vector_coverage=snapshot.vector_coverage,
        stage_timings=dict(timings),
        effective_query=rewrite.query,
        rewrite=RewriteReport(rewrite.method, rewrite.fallback, len(rewrite.turns)),
        limits=limits,
    )
    return Answer(review.text, metadata, [])


def indexed(snapshot: Snapshot) -> Indexed:
    return Indexed(snapshot.root, snapshot.graph, snapshot.texts, snapshot.workspace, bool(snapshot.pending_files))
