"""Finds the template files that a name means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from doclea.graph.languages import language_of
from doclea.graph.links.framework import TEMPLATE_FILES
from doclea.graph.links.model import POSSIBLE, Declared, Render
from doclea.graph.links.nearness import nearness

# With the components that Inertia renders by name.
_TEMPLATE = re.compile(rf"{TEMPLATE_FILES}|(?:^|/)resources/js/pages/.*\.(?:vue|svelte|[jt]sx)$", re.IGNORECASE)
_TEMPLATE_FOLDER = re.compile(r"(?:^|/)(?:templates?|views)/")
# More files than this under one name say nothing.
_MAX_POSSIBLE = 3


def is_template(path: str) -> bool:
    """Under a folder of templates, so is any file that is not code: a mail's text, a feed."""
    return bool(_TEMPLATE.search(path) or (_TEMPLATE_FOLDER.search(path) and language_of(path) is None))


class TemplateTable:
    def __init__(self, paths: Iterable[str], declared: Mapping[str, Declared]) -> None:
        self.by_stem: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            self.by_stem[_stem(path)].append(path)
        for path in sorted(declared):
            for name in dict.fromkeys(declared[path].templates):
                self.by_stem[f"#{name}"].append(path)

    def find(self, file: str, render: Render) -> list[tuple[str, float]]:
        """Each with its confidence."""
        for candidate in render.candidates:
            paths = self._fitting(candidate)
            if file in paths and candidate.startswith("#"):
                return []
            # A template that extends its own name means the one that it overrides.
            if paths := [path for path in paths if path != file]:
                nearest = max(nearness(path, file) for path in paths)
                paths = paths if candidate.startswith("#") else [p for p in paths if nearness(p, file) == nearest]
                return _rated(paths, file, render.confidence)
        return []

    def _fitting(self, candidate: str) -> list[str]:
        if candidate.startswith("#"):
            return self.by_stem.get(candidate, [])
        paths = self.by_stem.get(_stem(candidate), [])
        if not candidate.endswith(".*"):
            return [path for path in paths if f"/{path}".endswith(f"/{candidate}")]
        ending = re.compile(rf"(?:^|/){re.escape(candidate[:-1])}[^/]+$")
        return [path for path in paths if ending.search(path) and _TEMPLATE.search(path)]


def _rated(paths: list[str], file: str, confidence: float) -> list[tuple[str, float]]:
    if len(paths) == 1:
        return [(paths[0], confidence)]
    if len({path.rpartition("/")[0] + _stem(path) for path in paths}) > 1:
        return [(path, POSSIBLE) for path in paths] if len(paths) <= _MAX_POSSIBLE else []
    # One view in several formats. Code renders each in turn, and a template the one in its own format.
    own_format = [path for path in paths if _suffixes(path) == _suffixes(file)]
    return [(path, confidence) for path in own_format or paths]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _suffixes(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[2]
