"""Parting the entity graph into communities, so that a small edit leaves them as they were.

Modules are parted by the code alone, so storing a memory moves none. Leiden starts from the folders, splits only
one that holds much of the project, and sees weights in coarse steps, which most edits do not cross.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping
from math import log2
from posixpath import commonpath
from typing import Any

from doclea.graph.entities.modules import folder_of

Links = dict[tuple[str, str], float]

_SEED = 7
_ITERATIONS = 3
# The best of many trials hardly depends on luck. A large graph gets fewer, and has its folders to steady it.
_MAX_TRIALS, _TRIAL_EDGES = 60, 30_000
# So few modules are taken in at a glance, and form one community.
_FEW_MODULES = 4
# Above 1, since plain modularity merges parts that people think of as distinct; more so within one flat folder.
_RESOLUTION, _FLAT_RESOLUTION = 1.6, 2.2
# A folder is split only if it has at least this many modules, and this share of all.
_FLAT_MODULES, _FLAT_SHARE = 8, 0.4
# A module's tie to its folder, against all its ties in the code: the authors' own grouping is good evidence.
_FOLDER_PULL = 1.5
# A folder's tie to the folder around it, against its ties to its own modules.
_PARENT_PULL = 0.1
# A topic belongs with code if this share of its records name that code.
_TOPIC_SHARE = 0.3


def find_communities(network: Any) -> list[list[str]]:
    """Modules with the topics that concern them, and then the topics that concern no code. The largest come first."""
    kinds, weights = dict(network.nodes(data="kind")), dict(network.nodes(data="weight"))
    parts = _module_parts(network, [entity for entity, kind in kinds.items() if kind == "module"])
    groups: dict[tuple[bool, int], list[str]] = {}
    for path, part in parts.items():
        groups.setdefault((False, part), []).append(path)

    free = []
    for topic in (entity for entity, kind in kinds.items() if kind in ("tag", "phrase")):
        votes: Counter[int] = Counter()
        for (_, path), count in _links(network, [topic], parts).items():
            votes[parts[path]] += int(count)
        if votes and (best := votes.most_common(1)[0])[1] >= _TOPIC_SHARE * weights[topic]:
            groups[False, best[0]].append(topic)
        else:
            free.append(topic)
    themes = _leiden(_links(network, free, set(free)), {}, _RESOLUTION)
    for number, topic in enumerate(free):
        groups.setdefault((True, themes.get(topic, -1 - number)), []).append(topic)
    # Beside code, a stray phrase is no community.
    kept = [group for group in groups.values() if len(group) > 1 or not (parts and kinds[group[0]] == "phrase")]
    return sorted(kept, key=lambda group: (group[0] not in parts, -sum(map(weights.__getitem__, group)), group[0]))


def _links(network: Any, sources: Iterable[str], targets: Container[str]) -> Links:
    return {(a, b): weight for a, b, weight in network.out_edges(sources, data="weight") if b in targets}


def _module_parts(network: Any, modules: list[str]) -> dict[str, int]:
    if len(modules) <= _FEW_MODULES:
        return dict.fromkeys(modules, 0)
    sizes = network.graph["folders"]
    flat = {folder for folder, size in sizes.items() if size >= max(_FLAT_MODULES, _FLAT_SHARE * len(modules))}
    folders = {path: folder_of(path) for path in modules}
    links = _with_folders(_links(network, modules, folders), modules, sizes)
    parts = _leiden(links, folders, _FLAT_RESOLUTION if flat else _RESOLUTION)
    return _without_loners({path: parts[path if folder in flat else folder] for path, folder in folders.items()}, links)


def _without_loners(parts: dict[str, int], links: Links) -> dict[str, int]:
    """One file is no community. It joins the one that it is most linked with, or else the one nearest by path."""
    sizes = Counter(parts.values())
    kept = {path: part for path, part in parts.items() if sizes[part] > 1}
    pulls: dict[str, dict[int, float]] = {path: defaultdict(float) for path in parts.keys() - kept.keys()}
    for (a, b), weight in links.items():
        for path, other in ((a, b), (b, a)):
            if path in pulls and other in kept:
                pulls[path][kept[other]] += weight
    ordered = sorted(kept)
    for path, pull in pulls.items() if kept else ():
        at = bisect_left(ordered, path)
        nearest = max(ordered[max(0, at - 1) : at + 1], key=lambda other: len(commonpath([path, other])))
        parts[path] = max(sorted(pull), key=pull.__getitem__, default=kept[nearest])
    return parts


def _with_folders(uses: Links, modules: list[str], sizes: Mapping[str, int]) -> Links:
    """The links between modules, without their direction, and those of each module and folder to its folder."""
    users = Counter(other for _, other in uses)
    links: Links = {}
    degrees: dict[str, float] = dict.fromkeys(modules, 0.0)
    for (path, other), count in uses.items():
        # That everything uses a module says little about where any of its users belongs.
        weight = _steps(count) / _steps(users[other])
        pair = min(path, other), max(path, other)
        links[pair] = links.get(pair, 0) + weight
        degrees[path] += weight
        degrees[other] += weight

    pulls: dict[str, float] = {}
    for path, degree in degrees.items():
        # A folder that holds most of the project is no grouping.
        rest = max(round(1 - sizes[folder_of(path)] / len(degrees), 1), 0.1)
        links[path, folder_of(path)] = pull = _FOLDER_PULL * rest**2 * max(degree, 0.5)
        pulls[folder_of(path)] = pulls.get(folder_of(path), 0) + pull
    for folder, pull in pulls.items():
        outer = folder_of(folder)
        while outer not in pulls and outer != "/":
            outer = folder_of(outer)
        if outer != folder and outer in pulls:
            links[folder, outer] = _PARENT_PULL * pull
    return links


def _steps(count: float) -> int:
    return 1 + int(log2(count))


def _leiden(links: Links, start: Mapping[str, str], resolution: float) -> dict[str, int]:
    if not links:
        return {}
    import graspologic_native

    edges = sorted((a, b, float(weight)) for (a, b), weight in links.items())
    numbers: dict[str, int] = {}
    first = {end: numbers.setdefault(start.get(end, end), len(numbers)) for a, b, _ in edges for end in (a, b)}
    trials = max(1, min(_MAX_TRIALS, _TRIAL_EDGES // len(edges)))
    parts: dict[str, int] = graspologic_native.leiden(
        edges, starting_communities=first, resolution=resolution, iterations=_ITERATIONS, seed=_SEED, trials=trials
    )[1]
    return parts
