"""Reads the requests that a file makes: itself, through the project's own wrappers, and through inherited methods."""

import re
from collections.abc import Iterator

from doclea.files.roles import Role, role_of
from doclea.graph.extract import facts as f
from doclea.graph.extract.facts import Decl
from doclea.graph.links import sites as s
from doclea.graph.links.evaluate import MAX_HOPS, Meanings
from doclea.graph.links.model import CERTAIN, POSSIBLE, Request
from doclea.graph.links.sites import Site
from doclea.graph.links.strings import Frame, Strings, is_path
from doclea.graph.links.urls import HOLE, NAMED, split_url
from doclea.graph.model import Resolution
from doclea.graph.resolve.values import Instance

# A relative path is under a base that is not known. So is one after such a base, which then ends in the slash.
_UNDER_A_BASE = re.compile(rf"^(?=[a-z][\w-]*+[/?])|^{HOLE}++(?=[a-z][\w-]*+(?:[/?]|$))")


class Clients:
    def __init__(self, meanings: Meanings, strings: Strings, path: str) -> None:
        self._meanings, self._strings, self._path = meanings, strings, path

    def requests(self, site: Site) -> Iterator[Request]:
        found = self._urls(site, Frame(self._path))
        # Code with a choice of URLs requests each. Of those that a function can return, this call may get only one.
        has_choice = any(term.op == s.EITHER for slot in site.slots.values() for term in slot.walk())
        is_guess = "guess" in site.options or (len({_path_of(url) for _, url in found}) > 1 and not has_choice)
        # In a test, a URL that goes to no client is likely one that the test expects to see.
        is_guess |= "mention" in site.options and role_of(self._path) == Role.TEST
        for method, url in found:
            yield Request(
                site.source,
                site.line,
                method,
                url,
                POSSIBLE if is_guess else CERTAIN,
                "page" in site.options,
            )

    def inherited(self, resolution: Resolution) -> Iterator[Request]:
        """A subclass completes the URLs of its base's methods. It may request any; a call on it does request one."""
        files = self._meanings.files
        used = {edge.target_path for edge in resolution.edges}
        homes = files.listed(s.INHERITABLE) if used else ()
        if not homes:
            return
        classes = [decl for decl in files[self._path].facts.decls if decl.extends and decl.is_symbol]
        bases = {base.path for decl in classes for base in self._meanings.lineage(decl)[1:] if isinstance(base, Decl)}
        sites = [
            (home, site) for home in homes if home in used | bases for site in self._meanings.found(home).inheritable
        ]
        if not sites:
            return
        body = f.unpack(files[self._path].facts.body)
        keys = [*body.name_lines, ""]
        for home, site in sites:
            for decl in classes:
                for found in self._completed(site, home, decl):
                    yield Request(decl.key, body.name_lines.get(decl.key, 1), *found, POSSIBLE)
            for use in body.uses:
                callee = use.expr.base if use.kind == "calls" and site.source.endswith(f".{use.name}") else None
                receiver = self._meanings.evaluator.value(callee.base, self._path) if callee else None
                for found in self._completed(site, home, receiver.decl) if isinstance(receiver, Instance) else ():
                    yield from (
                        Request(keys[at], line, *found) for at, line in zip(use.sources, use.lines, strict=True)
                    )

    def _completed(self, site: Site, home: str, subclass: Decl) -> list[tuple[str, str]]:
        method = self._meanings.member(subclass, site.source.rpartition(".")[2])
        if method is None or (method.path, method.key) != (home, site.source):
            return []
        alone = self._urls(site, Frame(home))
        return [found for found in self._urls(site, Frame(home, this=subclass)) if found not in alone]

    def _urls(self, site: Site, frame: Frame) -> list[tuple[str, str]]:
        """Each with its method. A call of a wrapper requests what the wrapper makes of its arguments."""
        methods = self._strings.methods(site.slots.get("method"), frame) or [""]
        call = site.slots.get("call")
        callee = self._meanings.declaration(call, frame.path) if call and frame.hops < MAX_HOPS // 2 else None
        if call and callee and callee.kind != "class":
            inside = frame.enter(callee.path, callee, call)
            found = [each for inner in self._meanings.wrapped(callee) for each in self._urls(inner, inside)]
            if found:
                return [(method or methods[0], url) for method, url in found]
        urls = [url.removeprefix("redirect:") for url in self._strings.of(site.slots.get("url"), frame)]
        if base := self._strings.base(site.slots.get("on"), frame):
            urls = [url if "://" in url else f"{base.rstrip('/')}/{url.lstrip('/')}" for url in urls if url != HOLE]
        elif "relative" in site.options:
            urls = [url if is_path(url) or url.startswith(HOLE) else f"/{url}" for url in urls]
        else:
            urls = [_UNDER_A_BASE.sub(f"{HOLE}/", url) for url in urls]
        urls = [url for url in urls if NAMED in url or url == "/" or (split_url(url) and url.strip(HOLE + "/"))]
        return [(method, url) for url in urls for method in methods]


def _path_of(url: str) -> str:
    """A base that may or may not be set makes no other URL."""
    parts = split_url(url)
    return parts.path if parts and not parts.is_foreign else url
