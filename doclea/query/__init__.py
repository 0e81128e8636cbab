"""Reading a question, once, into the `Query` that every later stage works from."""

from doclea.query.model import Intent, Listed, Query, Relation, RelationAsked, Way
from doclea.query.reading import read_query

__all__ = ["Intent", "Listed", "Query", "Relation", "RelationAsked", "Way", "read_query"]
