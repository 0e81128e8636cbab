"""All routes of a project with their full paths, and the routes that a request can mean."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from doclea.files.roles import Role, role_of
from doclea.graph.links.frameworks import FRAMEWORKS
from doclea.graph.links.model import Declared, Mount, Route
from doclea.graph.links.nearness import shared_folders
from doclea.graph.links.urls import HOLE, Fit, PathTree, answers, join_paths, route_paths, segments_of

# Mounts inside one another, and the places where one router is mounted.
_MAX_DEPTH, _MAX_PREFIXES = 12, 8
# The segments that a client's unknown base may stand for.
_MAX_BASE = 4
# One of a route's `words`, perhaps with a default.
_TOKEN = re.compile(r"\[(\w+)(?:=([\w.]*))?\]")


@dataclass(frozen=True, eq=False)
class FullRoute:
    file: str
    key: str
    path: str
    names: tuple[str, ...]
    declared: Route

    @property
    def method(self) -> str:
        return self.declared.method

    @property
    def handlers(self) -> tuple[tuple[str, str], ...]:
        return tuple((edge.target_path, edge.target) for edge in self.declared.edges if edge.kind == "routes")

    @property
    def label(self) -> str:
        return f"{self.method} {self.path}"


class _Prefix(NamedTuple):
    paths: tuple[str, ...] = ()
    namespace: str = ""
    is_mounted: bool = False
    excepting: tuple[tuple[int, Mount], ...] = ()
    """The mounts that leave some routes out, each with the place of its path among `paths`."""


class RouteTable:
    def __init__(self, declared: Mapping[str, Declared]) -> None:
        self._own: dict[str, Mount] = {}
        self._mounts: defaultdict[str, list[tuple[str, Mount]]] = defaultdict(list)
        for file in sorted(declared):
            for mount in declared[file].mounts:
                if mount.parent is None:
                    self._own.setdefault(mount.child, mount)
                else:
                    self._mounts[mount.child].append((file, mount))
        self._known: dict[tuple[str, str], list[_Prefix]] = {}
        self.by_file = {file: list(self._complete(file, declared[file].routes)) for file in sorted(declared)}
        self._paths: PathTree[FullRoute] = PathTree()
        self._folded: PathTree[FullRoute] = PathTree()
        self._inner: dict[bool, list[list[PathTree[FullRoute]]]] = {}
        self._names: defaultdict[str, list[FullRoute]] = defaultdict(list)
        for route in (route for routes in self.by_file.values() for route in routes):
            if FRAMEWORKS[route.declared.framework].ignores_case:
                self._folded.add(route.path.lower(), route)
            else:
                self._paths.add(route.path, route)
            for name in route.names:
                self._names[_spelled(name)].append(route)

    def named(self, name: str) -> list[FullRoute]:
        """A name that starts with a dot is one in any namespace."""
        name = _spelled(name)
        if not name.startswith("."):
            return self._names.get(name, [])
        return [route for known, routes in self._names.items() if f".{known}".endswith(name) for route in routes]

    def at(self, path: str) -> list[tuple[Fit, FullRoute]]:
        found = [*self._paths.matches(segments_of(path)), *self._folded.matches(segments_of(path.lower()))]
        if plain := re.fullmatch(rf"(.+)\.(?:[a-z]++|{HOLE})", path):
            formatted = self._paths.matches(segments_of(plain[1]))
            found += [(fit, route) for fit, route in formatted if FRAMEWORKS[route.declared.framework].has_formats]
        return found

    def ending(self, path: str, with_parameters: bool) -> list[tuple[Fit, FullRoute]]:
        """The routes that a path fits once a base is put before it."""
        if with_parameters not in self._inner:
            roots = (self._paths, self._folded)
            self._inner[with_parameters] = [list(root.below(_MAX_BASE, with_parameters)) for root in roots]
        ends = zip(self._inner[with_parameters], (segments_of(path), segments_of(path.lower())), strict=True)
        return [each for trees, end in ends for tree in trees if tree.has(end[0]) for each in tree.matches(end)]

    def _complete(self, file: str, routes: Sequence[Route]) -> Iterator[FullRoute]:
        seen: Counter[str] = Counter()
        places: set[tuple[str, int]] = set()
        for route in routes:
            names: defaultdict[str, list[str]] = defaultdict(list)
            for prefix in self._prefixes(route.router, file, ()):
                if prefix.is_mounted or not route.needs_mount:
                    for path in _full_paths(route, prefix):
                        names[path] += [prefix.namespace + route.name] if route.name else []
            for path, full_names in names.items():
                label = f"{route.method} {path}"
                if (label, route.line) not in places:
                    places.add((label, route.line))
                    seen[label] += 1
                    key = label if seen[label] == 1 else f"{label}#{seen[label]}"
                    yield FullRoute(file, key, path, tuple(dict.fromkeys(full_names)), route)

    def _prefixes(self, router: str, file: str, inside: tuple[str, ...]) -> list[_Prefix]:
        if (router, file) not in self._known:
            self._known[router, file] = self._find_prefixes(router, file, inside)
        return self._known[router, file]

    def _find_prefixes(self, router: str, file: str, inside: tuple[str, ...]) -> list[_Prefix]:
        own = self._own.get(router) or Mount(router, None, "", "")
        # A test may mount the application's routers in its own way.
        mounts = [
            (where, mount)
            for where, mount in self._mounts.get(router, ())
            if mount.parent not in (*inside, router) and (where == file or role_of(where) != Role.TEST)
        ]
        if router.startswith("*") and mounts:  # Known by a name that each application of a repository has.
            nearest = max(shared_folders(where, file) for where, _ in mounts)
            mounts = [(where, mount) for where, mount in mounts if shared_folders(where, file) == nearest]
        found = [
            _Prefix(
                (*outer.paths, mount.path, "" if mount.replaces else own.path),
                outer.namespace + namespace,
                True,
                outer.excepting + ((len(outer.paths), mount),) * bool(mount.excepted),
            )
            for _, mount in (mounts if len(inside) < _MAX_DEPTH else ())
            for outer in self._prefixes(mount.parent or "", file, (*inside, router))
            # A namespace that is given on mounting is a second name for the router's own.
            for namespace in dict.fromkeys(filter(None, (mount.namespace, own.namespace))) or ("",)
        ]
        return list(dict.fromkeys(found))[:_MAX_PREFIXES] or [_Prefix((own.path,), own.namespace)]


def _full_paths(route: Route, prefix: _Prefix) -> Iterator[str]:
    def fill(token: re.Match[str]) -> str:
        return route.words.get(token[1], token[0] if token[2] is None else token[2])

    pieces = [*prefix.paths, route.path]
    for at, mount in prefix.excepting:
        if _is_among(mount.excepted, route.method, join_paths(pieces[at + 1 :], False)):
            pieces[at] = "/".join(token[0] for token in _TOKEN.finditer(mount.path))  # A version stays.
    for each in [pieces] if any(pieces) else ([path] for path in route_paths(route.words.get("", ""))):
        yield join_paths([_TOKEN.sub(fill, piece) for piece in each], FRAMEWORKS[route.framework].keeps_slash)


def _is_among(listed: Sequence[tuple[str, str]], method: str, path: str) -> bool:
    tree: PathTree[str] = PathTree()
    for each_method, each_path in listed:
        tree.add(each_path, each_method)
    return any(answers(each, method) for _, each in tree.matches(segments_of(path)))


def _spelled(name: str) -> str:
    return name.replace("-", "_")
