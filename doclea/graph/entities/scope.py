"""What one question may be told of: the records and the paths that pass its filters."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from doclea.graph.entities.extraction import weight_of
from doclea.graph.entities.naming import record_name
from doclea.memory.record import Record


@dataclass(frozen=True)
class Scope:
    records: Mapping[str, Record]
    wants: Callable[[Record], bool] = lambda _: True
    allows: Callable[[str], bool] = lambda _: True
    """A path of code."""
    is_stale: Callable[[Record], bool] = lambda _: False

    def record(self, id: str) -> Record | None:
        """None if it is gone, filtered out, or not worth citing."""
        record = self.records.get(id)
        return record if record and weight_of(record) and self.wants(record) else None

    def cite(self, records: Iterable[Record]) -> str:
        return "; ".join(record_name(record, self.is_stale(record)) for record in records)
