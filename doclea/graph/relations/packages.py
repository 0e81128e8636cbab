"""The uses of a third-party package, for a question such as "where do we use the requests library?"."""

from collections.abc import Callable
from dataclasses import replace

from doclea.graph.relations.keys import KeyUses, key_uses
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.words import TextFiles
from doclea.query import Query
from doclea.text.terms import terms

_OF_A_PACKAGE = frozenset(terms("library package dependency gem crate"))


def package_asked(graph: CodeGraph, query: Query) -> str | None:
    """The question must call it one, since some field or function may have its name too."""
    names = (asked.subject[0].strip("`") for asked in query.relations if not _OF_A_PACKAGE.isdisjoint(query.terms))
    return next((name for name in names if _importers(graph, name)), None)


def package_uses(graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], package: str) -> KeyUses | None:
    importers = _importers(graph, package)
    found = key_uses(graph, texts, lambda path: path in importers and allowed(path), package)
    return found and replace(found, summary=f"{found.summary} Only the files that import it are counted.")


def _importers(graph: CodeGraph, package: str) -> set[str]:
    return {path for path, links in graph.links.items() if package in links.packages}
