"""An answer and its evidence. Attributes are snake_case; as JSON they are camelCase."""

from typing import Literal

from doclea.results import Result, SectionLimits

ExclusionReason = Literal[
    "token_budget", "low_relevance", "duplicate", "superseded", "limit", "filtered", "not_indexed"
]
"""The last two are given only for what `explain` names."""
Origin = Literal["rag", "kag", "graphrag", "web"]


class MemoryProvenance(Result, frozen=True):
    id: str
    type: str
    tags: list[str]
    importance: float
    related_files: list[str]
    path: str
    collection: str
    status: str | None
    stale: bool
    start_line: int | None = None
    end_line: int | None = None
    project: str | None = None
    """The project that published it, and the commit that it was published from."""
    commit: str | None = None


class CodeProvenance(Result, frozen=True):
    node_id: str
    node_type: str
    name: str
    file_path: str
    start_line: int
    end_line: int
    callers: int
    calls: int


class GraphProvenance(Result, frozen=True):
    entity_id: str
    entity_type: str
    mention_count: int
    relationship_count: int
    community_ids: list[str]
    source_memory_ids: list[str]


class WebProvenance(Result, frozen=True):
    url: str


class Breakdown(Result, frozen=True):
    """The reranker's score is the sum of the first three, less the penalty."""

    semantic: float
    source_balance: float
    novelty: float
    redundancy_penalty: float


class Evidence(Result, frozen=True):
    """One memory, document section, symbol, insight or web result that was considered."""

    id: str
    title: str
    source: Origin
    rank: int
    relevance: float
    reranker_score: float
    reranker_breakdown: Breakdown
    tokens: int
    included: bool
    exclusion_reason: ExclusionReason | None
    reason: str
    query_terms: list[str]
    signals: dict[str, float]
    memory: MemoryProvenance | None = None
    code: CodeProvenance | None = None
    graph: GraphProvenance | None = None
    web: WebProvenance | None = None
    explained: bool = False
    """It is what the argument `explain` names."""
    project: str | None = None
    """Its project, if several were asked."""


class RewriteReport(Result, frozen=True):
    method: str
    fallback: str | None
    messages_read: int


class Metadata(Result, frozen=True):
    total_tokens: int
    token_budget: int
    route: str
    shares: dict[str, float]
    sections_included: int
    rag_sections: int
    kag_sections: int
    graphrag_sections: int
    web_sections: int
    truncated: bool
    weak: bool
    """The answer says that its code matches are weak."""
    cache_hit: bool
    vector_coverage: float
    stage_timings: dict[str, float]
    effective_query: str
    rewrite: RewriteReport
    limits: SectionLimits


class Answer(Result, frozen=True):
    text: str
    """Markdown, within the token budget."""
    metadata: Metadata
    evidence: list[Evidence]
