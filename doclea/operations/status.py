"""What is indexed, what was skipped and why."""

from collections import Counter
from itertools import islice

from doclea.files.roles import Role
from doclea.indexing.snapshot import Snapshot
from doclea.memory.record import COMMITS, MEMORIES
from doclea.results import CacheStats, FileNote, IndexProgress, IndexStatus, Status
from doclea.text.markdown import one_line
from doclea.text.secrets import mask_credentials

_SKIPPED_LISTED, _DOWN_RANKED_LISTED = 50, 20


def status_of(snapshot: Snapshot, cache: CacheStats, warnings: list[str]) -> Status:
    problems = snapshot.library.problems
    passed_over = {path: why for reasons in snapshot.skipped for path, why in reasons.items()}
    skipped = {**problems, **_rarest_first(passed_over)}
    low = {
        file.path: file.role.name.lower()
        for file in snapshot.graph.files
        if file.role in (Role.GENERATED, Role.VENDORED)
    }
    collections = Counter(record.collection for record in snapshot.library.records().values())
    memories, commits = collections.pop(MEMORIES, 0), collections.pop(COMMITS, 0)
    index = IndexStatus(
        files=len(snapshot.graph.files),
        symbols=snapshot.graph.symbol_count,
        edges=len(snapshot.graph.edges.source),
        memories=memories,
        documents=collections.total(),
        commits=commits,
        entities=snapshot.entities.entity_count,
        communities=snapshot.entities.community_count,
        skipped=_first(skipped, _SKIPPED_LISTED),
        skipped_count=len(skipped),
        down_ranked=_first(_rarest_first(low), _DOWN_RANKED_LISTED),
        down_ranked_count=len(low),
        progress=IndexProgress(snapshot.is_complete, snapshot.pending_files, snapshot.vector_coverage),
    )
    return Status(str(snapshot.root), index, cache, warnings)


def _rarest_first(reasons: dict[str, str]) -> dict[str, str]:
    """A thousand images must not hide the one source file that was too large."""
    frequency = Counter(reasons.values())
    return dict(sorted(reasons.items(), key=lambda item: (frequency[item[1]], item[0])))


def _first(reasons: dict[str, str], count: int) -> list[FileNote]:
    return [FileNote(mask_credentials(path), one_line(why, 300)) for path, why in islice(reasons.items(), count)]
