"""Dividing a project into the parts that an overview describes. A part's name says exactly which files it holds."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import log2

from doclea.graph.entities.modules import folder_of
from doclea.graph.entities.scope import Scope
from doclea.graph.entities.wording import listed, short_path

# A folder with more than this share of the code is described by what it holds, unless it has only a few modules.
_LARGE_SHARE, _FEW_MODULES = 0.25, 4
_FILES_NAMED = 6
_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "composer.json", "mix.exs")


@dataclass(frozen=True)
class Part:
    title: str
    paths: list[str]
    """The weightiest first."""
    folder: str = ""
    """If it is a whole folder, with all below it: that."""


def parts_of(scope: Scope) -> list[Part]:
    """The main ones first: those that are large, and linked with much of the rest."""
    modules = scope.modules
    paths = modules.by_weight(filter(scope.allows, modules.weights))
    parts = list(_divided(scope, "", paths, _LARGE_SHARE * sum(map(modules.weights.__getitem__, paths))))
    homes = {path: number for number, part in enumerate(parts) for path in part.paths}
    linked: list[set[str]] = [set() for _ in parts]
    for path in paths:
        for other in modules.uses[path].keys() & homes.keys():
            if homes[path] != homes[other]:
                linked[homes[path]].add(other)
                linked[homes[other]].add(path)

    def importance(part: Part) -> float:
        return sum(map(modules.weights.__getitem__, part.paths)) * log2(2 + len(linked[homes[part.paths[0]]]))

    return sorted(parts, key=importance, reverse=True)


def subfolders(folder: str, paths: Iterable[str]) -> dict[str, list[str]]:
    """The paths by the folder just below this one that holds them. Its own files come under itself."""
    below: dict[str, list[str]] = {}
    for path in paths:
        below.setdefault(path[: path.find("/", len(folder)) + 1] or folder, []).append(path)
    return below


def _divided(scope: Scope, folder: str, paths: Collection[str], large: float) -> Iterable[Part]:
    weights, below = scope.modules.weights, subfolders(folder, paths)
    for inner, held in below.items():
        is_large = sum(map(weights.__getitem__, held)) > large and len(held) > _FEW_MODULES
        if inner == folder:
            yield from _own_files(scope, folder, held, is_large, is_whole=len(below) == 1)
        elif (
            is_large
            or _holds_packages(scope, inner, held)
            or len(subfolders(inner, held).keys() - {inner}) == 1 == len(subfolders(inner, held))
        ):
            yield from _divided(scope, inner, held, large)
        else:
            yield Part(short_path(inner), held, inner) if len(held) > 1 else Part(short_path(held[0]), held)


def _holds_packages(scope: Scope, folder: str, paths: Collection[str]) -> bool:
    """As `packages/` does in a monorepo: each folder in it has a manifest, and is a part of its own."""
    files = scope.graph.file_numbers
    below = subfolders(folder, paths)
    return folder not in below and all(any(inner + name in files for name in _MANIFESTS) for inner in below)


def _own_files(scope: Scope, folder: str, paths: list[str], is_large: bool, is_whole: bool) -> Iterable[Part]:
    """A large flat folder is divided as the communities divide it."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for path in paths:
        groups.setdefault(tuple(scope.entities.community_ids([path] * is_large)), []).append(path)
    if len(groups) > 1 or (len(paths) <= _FEW_MODULES and not (is_whole and folder)) or len(paths) == 1:
        return [Part(listed(group, _FILES_NAMED), group) for group in groups.values()]
    if is_whole and folder:
        return [Part(short_path(folder), paths, folder)]
    return [Part(f"files directly in {short_path(folder_of(paths[0])) if folder else 'the top folder'}", paths)]
