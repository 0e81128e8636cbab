"""Third-party packages: "where do we use the requests library?" and "which version of Vue?"."""

import re
from collections.abc import Callable
from dataclasses import replace

from doclea.files.roles import Role, is_prose
from doclea.graph.languages.conventions import opens_comment
from doclea.graph.relations.holders import Holder
from doclea.graph.relations.keys import KeyUses, key_uses
from doclea.graph.relations.occurrences import role_in
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.words import Match, TextFiles
from doclea.query import Query
from doclea.text.markdown import code_span, counted
from doclea.text.terms import terms

_OF_A_PACKAGE = frozenset(terms("library package dependency gem crate"))
# What may follow a name up to its number: `": "^3.5`, `[toml]>=2`, ` (8.0`, `" Version="9`, `/v4 v4.1`, `.version>17`.
_NUMBERED = re.compile(
    r"""(?i)(?:\[[\w,-]*+\]|/(?:v\d++|core|framework)|[._-]version)?["']?+"""
    r"""(?:[ \t:=,(@<>~^{"']|version){1,20}+v?\d++(?:[.*"',<-]|\s*$)"""
)
_GOES_ON = re.compile(r"\w[.-]$")


def package_asked(graph: CodeGraph, query: Query) -> str | None:
    """The question must call it one, since some field or function may have its name too."""
    names = (asked.subject[0].strip("`") for asked in query.relations if not _OF_A_PACKAGE.isdisjoint(query.terms))
    return next((name for name in names if _importers(graph, name)), None)


def package_uses(graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], package: str) -> KeyUses | None:
    importers = _importers(graph, package)
    found = key_uses(graph, texts, lambda path: path in importers and allowed(path), package)
    return found and replace(found, summary=f"{found.summary} Only the files that import it are counted.")


def versions_given(graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], name: str) -> KeyUses | None:
    """The lines of manifests and other settings that put a number after the name."""
    spellings = dict.fromkeys((name, name.lower(), name.capitalize(), name.upper()))
    held: dict[str, dict[int, Match]] = {}
    for path, matches in (found for each in spellings for found in texts.find(each).items()):
        is_setting = role_in(graph, path) in (Role.SOURCE, Role.DATA) and not (graph.language(path) or is_prose(path))
        is_build_script = path.endswith(("Gemfile", ".gemspec", ".gradle.kts", "mix.exs", "setup.py", "build.sbt"))
        if (is_setting or is_build_script) and allowed(path):
            for match in matches:
                before = match.text[: match.start][-200:]
                if _NUMBERED.match(match.text, match.end) and not (_GOES_ON.search(before) or opens_comment(before)):
                    held.setdefault(path, {})[match.line] = match
    if not held:
        return None
    # A lock file, which the graph lacks, also has what every other package asks of it.
    paths = sorted(held.keys() & graph.file_numbers.keys() or held, key=lambda path: (path.count("/"), path))
    holders = [Holder(path, [held[path][line] for line in sorted(held[path])], "Given") for path in paths]
    return KeyUses(f"{code_span(name)} has a version in {counted(len(paths), 'file')}.", holders, frozenset(paths), [])


def _importers(graph: CodeGraph, package: str) -> set[str]:
    return {path for path, links in graph.links.items() if package in links.packages}
