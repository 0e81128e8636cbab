"""All that is known about a question. No stage after `read_query` judges the question's text again."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from doclea.budget.limits import Complexity
from doclea.files.roles import Role
from doclea.query.names import is_path
from doclea.settings import Route
from doclea.text.terms import terms
from doclea.text.traces import Frame

Relation = Literal["callers", "callees", "implementations", "impact", "tests", "path"]
Intent = Literal["search", Relation, "why", "overview", "build", "changes", "briefing", "flow", "recent"]
"""What one clause of a question asks for. `search` is any ordinary question, and `build` is how to build, run and test
the project, and `recent` is the latest commits to some part of it.
So `{"overview"}` wants nothing else, while `{"overview", "search"}` also asks something narrower."""

Names = Mapping[tuple[str, ...], float]
"""Possible symbols, as the parts of a qualified name, and how surely each is meant as one, from 0 to 1."""


@dataclass(frozen=True)
class RelationAsked:
    """A question about the call graph, such as "who calls `parse`?"."""

    relation: Relation
    subject: Sequence[str]
    """The spellings to look up, likeliest first: "validate token" gives `validate_token` among others."""
    goal: Sequence[str] = ()
    """For a path, the same for its end."""
    is_code: bool = False
    """The subject is written as code or called a part of it, so it is surely a name and not a topic."""


@dataclass(frozen=True)
class Keywords:
    """What the caller would grep for. They are guesses, so one that the project lacks must never count as a miss."""

    written: Sequence[str]
    terms: Mapping[str, float]
    """Each keyword's weight of 1 is shared among its parts. Its parts joined, as in `ratelimit`, count as the whole."""


@dataclass(frozen=True)
class Way:
    """What a question such as "what happens when I click Pay?" asks to have traced."""

    from_control: bool
    to_database: bool
    """It says so. A control's way leads there too."""
    terms: Mapping[str, float]
    """Those that tell one way from another."""
    words: str
    """The question, spelled as `controls.plain` spells a label."""


@dataclass(frozen=True)
class Phrase:
    """A text that a question quotes."""

    text: str
    is_all: bool
    """The question asks only where it is."""


@dataclass(frozen=True)
class Listed:
    """What a question such as "which routes are there for users?" may ask to have listed."""

    kind: Literal["route", "table", "column", "variable", "file"]
    terms: frozenset[str]
    """Its other terms, which may say of which."""
    folder: str = ""
    """For files, the term that the name of their folder would be."""
    is_sure: bool = True
    """Not for "list users", which may ask for the code that does."""


@dataclass(frozen=True)
class Query:
    text: str
    """The standalone question without greetings and thanks."""
    route: Route
    intents: frozenset[Intent]
    relations: Sequence[RelationAsked]
    complexity: Complexity
    is_report: bool
    """It is a pasted issue, trace or task, of which most is background."""
    is_name: bool
    """It asks for one symbol or path, and for nothing more."""
    exact: str | None
    """If the whole question is one identifier, key, route or quoted string: that, without its quotes."""
    commit: str | None
    """If the whole question is a commit's hash: that."""
    diff: str | None
    """A pasted unified diff."""
    summary: str
    """The part to embed."""
    terms: Mapping[str, float]
    """Stems with their weights. A filler word, such as "happen" or "show", counts little."""
    background: Sequence[str]
    """Those of `terms` that come only from earlier turns."""
    compounds: frozenset[str]
    """Neighbouring words as one term, since code spells "thread pool" as `threadpool` or `ThreadPool`."""
    actors: frozenset[str]
    """The terms that stand where a project's name would, as in "how does flask ...?"."""
    names: Names
    proper_names: frozenset[tuple[str, ...]]
    """The terms of each identifier and capitalised word, for which no other word would do. None in a report."""
    paths: Sequence[str]
    frames: Sequence[Frame]
    literals: Sequence[str]
    """Error messages and quoted strings, which the code may hold word for word."""
    roles: frozenset[Role]
    """The kinds of file that are asked for, among those that otherwise rank low."""
    keywords: Keywords
    rejected: Sequence[str]
    """The symbols and paths of an earlier answer that the asker has turned down."""
    listed: Listed | None = None
    way: Way | None = None
    phrase: Phrase | None = None
    """A label or a message."""
    key: Phrase | None = None
    """A setting or the like that it mentions."""
    versioned: str = ""
    """The package or tool whose version it asks for."""
    urls: Sequence[str] = ()
    """Their paths, each after its method if that is given."""

    @property
    def is_general(self) -> bool:
        """It asks only about the project as a whole, so code that shares its words does so by chance."""
        return self.intents <= {"overview", "build", "briefing", "changes"}

    def rejects(self, path: str, qualified_name: str) -> bool:
        """Where both were turned down, it is that symbol in that file: its namesake elsewhere may be the one meant."""
        files = [name for name in self.rejected if is_path(name)]
        symbols = {re.split(r"\W+", name.strip("()"))[-1] for name in self.rejected if name not in files}
        in_file = any(f"/{path}".endswith(f"/{file.partition(':')[0]}") for file in files)
        return (in_file or not files) and not symbols.isdisjoint(qualified_name.split(".")) if symbols else in_file

    def without_project_name(self, own_names: Collection[str]) -> Self:
        """As the one who acts, a project's name says nothing of where to look. As in "the Flask class" it does."""
        own = self.actors.intersection(terms(" ".join(own_names)))
        if not own or own == self.terms.keys():
            return self
        return replace(
            self,
            terms={term: weight for term, weight in self.terms.items() if term not in own},
            names={name: surety for name, surety in self.names.items() if own.isdisjoint(terms(name[-1]))},
        )
