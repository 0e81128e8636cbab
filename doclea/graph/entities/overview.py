"""Reports on the project as a whole: what it is, its parts, and how to build and test it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from posixpath import commonpath

from doclea.files.roles import Role
from doclea.graph.entities.commands import commands, guides
from doclea.graph.entities.mentions import is_decision, is_reasoning
from doclea.graph.entities.model import CommunityView, Insight
from doclea.graph.entities.modules import folder_of
from doclea.graph.entities.parts import Part, parts_of, subfolders
from doclea.graph.entities.project import description, entry_points
from doclea.graph.entities.scope import RECORDS_CITED, Scope
from doclea.graph.entities.wording import docstring_of, listed, short_path
from doclea.graph.relations.reports import Reporter
from doclea.graph.relations.subjects import some
from doclea.graph.relations.tables import tables_of
from doclea.graph.store.routes import route_nodes
from doclea.text.markdown import code_span, counted, one_line

# These reports are the answer, and each counts a little less than the one before it.
_RELEVANCE, _STEP = 0.95, 0.012
_REPORTS = 12
# A part with less than this share of the code is a script or a leftover, and is only named.
_MINOR_SHARE = 0.01
_CONTENTS, _SYMBOLS, _NEIGHBOURS, _PACKAGES, _SMALLER_PARTS = 6, 3, 3, 4, 14


def overview(scope: Scope) -> Iterator[Insight | None]:
    parts, weights = parts_of(scope), scope.modules.weights
    least = _MINOR_SHARE * sum(weights[path] for part in parts for path in part.paths)
    main = [part for part in parts if sum(map(weights.__getitem__, part.paths)) >= least][:_REPORTS]
    names = {path: part.title if part.folder else short_path(path) for part in parts for path in part.paths}
    yield _project_report(scope, main, [part for part in parts if part not in main])
    for rank, part in enumerate(main):
        yield _part_report(scope, part, names, _RELEVANCE - (2 + rank) * _STEP)
    themes = (each for each in scope.entities.overview().communities if not each.named("module"))
    reports = filter(None, (_theme_report(scope, theme, beside_code=bool(parts)) for theme in themes))
    yield from islice(reports, _REPORTS - len(main))
    yield _tests_report(scope)


def build_report(scope: Scope) -> Insight | None:
    lines = commands(scope.graph, scope.lines, scope.skipped, scope.allows)
    cited = list(islice(filter(scope.wants, guides(scope.records)), RECORDS_CITED))
    lines += [f"Described in {scope.cite(cited)}."] * bool(cited)
    ids = [record.id for record in cited]
    return (
        Insight("project", "build", "How to build and test it", _RELEVANCE - _STEP, lines, [], ids) if lines else None
    )


def _project_report(scope: Scope, main: Sequence[Part], smaller: Sequence[Part]) -> Insight | None:
    paths = [path for part in (*main, *smaller) for path in part.paths]
    decisions = list(islice(filter(scope.wants, filter(is_decision, scope.citations.records.values())), RECORDS_CITED))
    lines = list(filter(None, [description(scope.records, scope.entities.own_names)]))
    if entries := entry_points(scope.modules, scope.lines, scope.allows):
        lines.append(f"Entry points: {', '.join(entries)}.")
    if routes := _routes(scope, paths):
        files = [path for path, _ in routes.most_common()]
        is_by_file = len(files) > _NEIGHBOURS and max(routes.values()) <= 2 and (outer := commonpath(files))
        where = f"by the files in {short_path(f'{outer}/')}" if is_by_file else f"in {listed(files, _NEIGHBOURS)}"
        lines.append(f"{counted(routes.total(), 'route')}, declared {where}.")
    lines += _tables_line(scope)
    lines += _packages_line(scope, (part.paths for part in main), 2 * _PACKAGES) + scope.records_line(decisions)
    if folders := [part.folder for part in smaller if part.folder]:
        lines.append(f"Smaller parts: {listed(folders, _SMALLER_PARTS)}.")
    if not lines:
        return None
    communities, ids = scope.entities.community_ids(part.paths[0] for part in main), [each.id for each in decisions]
    return Insight("project", "overview", "The project", _RELEVANCE, lines, communities, ids)


def _part_report(scope: Scope, part: Part, names: Mapping[str, str], relevance: float) -> Insight:
    """`names` gives for each module the folder or file by which another part's report refers to it."""
    modules, inside = scope.modules, set(part.paths)
    used, requested = Counter[str](), Counter[str]()
    for path in part.paths:
        for other, count in modules.uses[path].items():
            if (path, other) not in modules.only_requested:
                used[names.get(other) or short_path(other)] += count * (other not in inside)
            elif inside.isdisjoint(modules.uses[other]):  # A handler that redirects is no client.
                requested[names.get(other) or short_path(other)] += count * (other not in inside)
    reasons = [record for path in part.paths for record, _ in scope.mentioning(path) if is_reasoning(record)]
    by_importance = sorted(reasons, key=lambda record: (not is_decision(record), -record.importance))
    cited = list({record.id: record for record in by_importance}.values())[:RECORDS_CITED]

    lines = list(filter(None, [docstring_of(scope.graph, part.paths), _contents(scope, part)]))
    lines += scope.records_line(cited)
    if symbols := dict.fromkeys(node.label for node in modules.most_used(part.paths, _SYMBOLS)):
        lines.append(f"Others use its {', '.join(map(code_span, symbols))}.")
    for verb, counts in (("Uses", used), ("Requests the routes of", requested)):
        if neighbours := [name for name, count in counts.most_common(_NEIGHBOURS) if count]:
            lines.append(f"{verb} {listed(neighbours, _NEIGHBOURS)}.")
    lines += _packages_line(scope, [part.paths], _PACKAGES)
    return Insight(
        "folder" if part.folder else "community",
        part.folder or part.paths[0],
        f"Part: {part.title}",
        relevance,
        lines or [f"{counted(len(part.paths), 'source file')}."],
        scope.entities.community_ids(part.paths),
        [record.id for record in cited],
        len({record.id for record in reasons}),
        used.total() + requested.total(),
    )


def _contents(scope: Scope, part: Part) -> str:
    """Its largest subfolders and files, unless its title names them."""
    if not part.folder and not part.title.startswith("files directly in"):
        return ""
    folder, weights = part.folder or folder_of(part.paths[0]).removeprefix("/"), scope.modules.weights
    below = subfolders(folder, part.paths)
    held = {path: [path] for path in below.pop(folder, [])} | below
    largest = sorted(held, key=lambda name: -sum(map(weights.__getitem__, held[name])))
    names = [one_line(name.removeprefix(folder)) for name in largest]
    return f"{counted(len(part.paths), 'source file')}: {some(names, _CONTENTS)}."


def _routes(scope: Scope, paths: Iterable[str]) -> Counter[str]:
    graph, wanted = scope.graph, set(paths)
    files = (graph.files[number].path for number in graph.file_of[route_nodes(graph)])
    return Counter(path for path in files if path in wanted)


def _tables_line(scope: Scope) -> list[str]:
    tables = tables_of(Reporter(scope.graph, scope.lines, scope.texts, scope.allows)) if scope.texts else None
    if tables is None or len(tables.found) < 2:
        return []
    found = sorted(tables.found, key=lambda table: -len(scope.graph.neighbours(table.node.index, inward=True)[0]))
    paths = {table.node.path for table in found}
    where = commonpath(list(paths)) + "/" * (len(paths) > 1)
    names = some([code_span(table.name) for table in found], _CONTENTS)
    return [f"{counted(len(found), tables.noun)}{f' in {one_line(where, 200)}' * (where != '/')}: {names}."]


def _packages_line(scope: Scope, groups: Iterable[list[str]], limit: int) -> list[str]:
    counts: Counter[str] = Counter()
    language_of: dict[str, str | None] = {}
    for paths in groups:
        imported = [(name, path) for path in paths for name in scope.modules.packages(path)]
        language_of |= {name: scope.graph.language(path) for name, path in imported}
        for package, users in Counter(name for name, _ in imported).items():
            counts[package] += users.bit_length()  # Use in many parts counts for more than heavy use in one.
    ranked: dict[str | None, list[str]] = {}
    for name, _ in counts.most_common():
        if name not in scope.entities.own_names:
            ranked.setdefault(language_of[name], []).append(name)
    # Each further one of a language counts less, or a front end's many libraries would hide the server's framework.
    worth = {name: counts[name] / place for names in ranked.values() for place, name in enumerate(names, 1)}
    names = [code_span(name) for name in sorted(worth, key=lambda name: -worth[name])]
    return [f"Third-party: {', '.join(names[:limit])}."] if names else []


def _theme_report(scope: Scope, theme: CommunityView, beside_code: bool) -> Insight | None:
    """Beside code, a theme is a part of the project only if several decisions were taken on it."""
    records = list(scope.citable(theme.memory_ids))
    if not records or (beside_code and sum(map(is_decision, records)) < 2):
        return None
    cited, relevance = records[:RECORDS_CITED], _RELEVANCE - (2 + _REPORTS) * _STEP
    lines, ids = scope.records_line(cited), [record.id for record in cited]
    return Insight("community", theme.id, f"Theme: {theme.title}", relevance, lines, [theme.id], ids, len(records))


def _tests_report(scope: Scope) -> Insight | None:
    """A test goes by its outermost folder that holds no source."""
    tests = [file.path for file in scope.graph.files if file.role == Role.TEST and scope.graph.language(file.path)]
    has_source = {folder for path in scope.modules.weights for folder in _folders_around(path)}
    folders = Counter(
        next((short_path(folder) for folder in _folders_around(path) if folder not in has_source), "")
        for path in filter(scope.allows, tests)
    )
    if not folders:
        return None
    places = [
        f"{count:,} in {folder}" if folder else f"{count:,} beside the code" for folder, count in folders.most_common()
    ]
    lines = [f"{counted(folders.total(), 'file')}: {some(places, _NEIGHBOURS, noun='folder')}."]
    return Insight("project", "tests", "Tests", _RELEVANCE - (3 + _REPORTS) * _STEP, lines, [], [])


def _folders_around(path: str) -> list[str]:
    return [path[: end + 1] for end, mark in enumerate(path) if mark == "/"]
