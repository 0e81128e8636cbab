"""Questions that the call graph answers: where a symbol is, what uses it, and what depends on it."""

from doclea.graph import Lines
from doclea.graph.relations.description import describe
from doclea.graph.relations.export import export_graph
from doclea.graph.relations.lookup import find_symbols
from doclea.graph.relations.reports import Reporter

__all__ = ["Lines", "Reporter", "describe", "export_graph", "find_symbols"]
