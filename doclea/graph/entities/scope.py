"""What one question may be told of: the code and the records of this moment, as far as they pass its filters."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from doclea.graph.entities.entity_graph import Citations, EntityGraph
from doclea.graph.entities.mentions import is_decision
from doclea.graph.entities.modules import Modules
from doclea.graph.entities.wording import record_name
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.words import TextFiles
from doclea.memory.record import Record

RECORDS_CITED = 3


@dataclass(frozen=True)
class Scope:
    entities: EntityGraph
    graph: CodeGraph
    lines: Callable[[str], list[str] | None]
    records: Mapping[str, Record]
    wants: Callable[[Record], bool] = lambda _: True
    allows: Callable[[str], bool] = lambda _: True
    """A path of code."""
    is_stale: Callable[[Record], bool] = lambda _: False
    texts: TextFiles | None = None
    """Without them, the database's tables are not looked for."""
    skipped: Container[str] = ()
    """The files that are there and not read."""

    @property
    def modules(self) -> Modules:
        return self.entities.modules(self.graph)

    @property
    def citations(self) -> Citations:
        return self.entities.citations(self.graph, self.records)

    def citable(self, ids: Iterable[str]) -> Iterator[Record]:
        return filter(self.wants, filter(None, map(self.citations.records.get, ids)))

    def mentioning(self, key: str) -> Iterator[tuple[Record, str]]:
        """The records that mention a dependency, a module or a symbol that it still has, each with what it mentions."""
        for record, entity in self.citations.of.get(key, ()):
            if (entity == key or self.graph.find(entity) is not None) and self.wants(record):
                yield record, entity

    def cite(self, records: Iterable[Record]) -> str:
        return "; ".join(record_name(record, self.is_stale(record)) for record in records)

    def records_line(self, records: Sequence[Record]) -> list[str]:
        label = "Decisions" if all(map(is_decision, records)) else "Written about in"
        return [f"{label}: {self.cite(records)}."] if records else []
