"""Matches a request to the routes that answer it, and says how sure that is."""

import re

from msgspec.structs import replace

from doclea.files.roles import Role, role_of
from doclea.graph.languages import language_of
from doclea.graph.links.model import CERTAIN, POSSIBLE, UNDER_UNKNOWN_BASE, Request
from doclea.graph.links.nearness import nearness
from doclea.graph.links.routes import FullRoute, RouteTable
from doclea.graph.links.urls import ANY, HOLE, NAMED, Fit, Url, answers, segments_of, split_url

# More possibilities than this say nothing.
_MAX_POSSIBLE = 4
# What a client's base commonly ends in.
_API_BASE = re.compile(r"api(?:/v\d+)?")
_PAGES = re.compile(r"(.+?/)(?:src/)?(?:pages|app)/.*\.[jt]sx$")

Match = tuple[Url | None, list[FullRoute], float]


def match_request(table: RouteTable, file: str, request: Request) -> Match:
    """The URL, its routes, and the confidence in each."""
    if NAMED in request.url:
        return _by_name(table, file, request)
    url = split_url(request.url)
    if url is None or url.is_foreign:
        return url, [], 0
    routes, confidence = _by_path(table, file, request, url)
    return (url, routes, min(confidence, request.confidence)) if len(routes) <= _MAX_POSSIBLE else (url, [], 0)


def _by_name(table: RouteTable, file: str, request: Request) -> Match:
    _, name, rest = [*request.url.split(NAMED), ""][:3]
    named = _nearest([route for route in table.named(name) if _is_visible(route, file)], file, request, name)
    if not named:
        return None, [], 0
    # Of a route with optional parts, the shortest form stands for all.
    first = min(named, key=lambda route: len(route.path))
    named = [route for route in named if route.path == first.path or route.declared.line != first.declared.line]
    if more := re.split("[?#]", rest)[0].strip(HOLE):
        return match_request(table, file, replace(request, url=first.path + more))
    routes = [route for route in named if answers(route.method, request.method)]
    if not request.method and not _are_one(routes):  # A URL that is only handed on is nearly always a link.
        return split_url(first.path), [route for route in routes if route.method == "GET"] or routes, POSSIBLE
    if not routes:  # A name is that of a path, and another declaration can give the path another method.
        beside = table.by_file[first.file]
        routes = [route for route in beside if route.path == first.path and answers(route.method, request.method)]
    confidence = min(request.confidence, CERTAIN if _are_one(routes) else POSSIBLE)
    return split_url(first.path), routes[:_MAX_POSSIBLE], confidence


def _by_path(table: RouteTable, file: str, request: Request, url: Url) -> tuple[list[FullRoute], float]:
    def best(found: list[tuple[Fit, FullRoute]]) -> tuple[Fit, list[FullRoute]]:
        found = [(fit, r) for fit, r in found if answers(r.method, request.method) and _is_visible(r, file)]
        # A test's own routes come before the application's.
        found = [(fit, r) for fit, r in found if r.file == file and role_of(file) == Role.TEST] or found
        top = max((fit for fit, _ in found), default=Fit(False, ()))
        return top, list(dict.fromkeys(route for fit, route in found if fit == top))

    fit, routes = best(table.at(url.path))
    fixed = sum(rank > 1 for rank in fit.ranks)
    if routes and (fixed or url.path == "/"):
        routes = [route for route in routes if route.method != ANY] or routes
        routes = [route for route in routes if route.path.endswith("/") == url.path.endswith("/")] or routes
        routes = _nearest(routes, file, request)
        if not (fit.is_sure and _are_one(routes)) or (0 in fit.ranks and fixed < 2):
            return routes, POSSIBLE
        if HOLE not in url.origin:
            return routes, POSSIBLE if request.is_page and _is_another_front_end(file, routes[0]) else CERTAIN
        return routes, UNDER_UNKNOWN_BASE if fixed and (
            request.is_page or _talks_to_project(file, routes[0], fixed)
        ) else POSSIBLE
    # What is unknown at the URL's end may be a query, and what is missing at its start a client's base.
    shorter = url.path.removesuffix(HOLE)
    if shorter != url.path and not shorter.endswith("/") and (found := best(table.at(shorter))[1]):
        return _nearest(found, file, request), POSSIBLE
    if url.path != "/" and (HOLE in url.origin or not request.is_page):
        ending = [(fit, route) for fit, route in table.ending(url.path, HOLE in url.origin) if fit.is_sure]
        fit, found = best(ending)
        if found := _nearest(found, file, request):
            base = "/".join(segments_of(found[0].path)[: -len(segments_of(url.path))])
            is_sure = HOLE in url.origin and _API_BASE.fullmatch(base) and _are_one(found) and 0 not in fit.ranks
            fixed = sum(rank > 1 for rank in fit.ranks)
            return found, UNDER_UNKNOWN_BASE if is_sure and _talks_to_project(file, found[0], fixed) else POSSIBLE
    return (routes, POSSIBLE) if fit.is_sure and 0 not in fit.ranks and url.path.strip(f"/{HOLE}") else ([], 0)


def _is_another_front_end(file: str, route: FullRoute) -> bool:
    """A link from outside an application that routes by its folders may be to a screen of the linking one."""
    home = _PAGES.match(route.file)
    return home is not None and not file.startswith(home[1]) and role_of(file) != Role.TEST


def _talks_to_project(file: str, route: FullRoute, fixed: int) -> bool:
    """Whether a base that is not known is this project's. A server's own calls usually go to other services."""
    is_browser_code = language_of(file) in ("javascript", "typescript", None) or file.endswith((".vue", ".svelte"))
    is_same_stack = language_of(route.file) in ("javascript", "typescript") and language_of(file) is not None
    return role_of(file) == Role.TEST or (is_browser_code and (fixed > 1 or not is_same_stack))


def _is_visible(route: FullRoute, file: str) -> bool:
    """A route that a test declares answers only the tests beside it."""
    if route.file == file or role_of(route.file) != Role.TEST:
        return True
    folder, _, name = route.file.rpartition("/")
    return file.startswith(folder) and not re.search(r"^test_|[._-](?:test|spec)s?\.|Tests?\.", name)


def _nearest(routes: list[FullRoute], file: str, request: Request, name: str = "") -> list[FullRoute]:
    """Of routes in several files or functions, those of the application that the request belongs to."""
    if len(routes) < 2:
        return routes
    if name.startswith("."):  # A relative name in a template means the namespace that its folder is named after.
        routes = [r for r in routes if any(f"/{n.rpartition('.')[0]}/" in f"/{file}" for n in r.names)] or routes

    def closeness(route: FullRoute) -> tuple[int, bool]:
        in_same_function = bool(request.source) and f"{route.declared.source}.".startswith(f"{request.source}.")
        return nearness(route.file, file), route.file == file and in_same_function

    top = max(map(closeness, routes))
    # A route that is declared twice for one handler is the first of the two.
    nearest = [route for route in reversed(routes) if closeness(route) == top]
    return list({(route.label, route.handlers or route): route for route in nearest}.values())[::-1]


def _are_one(routes: list[FullRoute]) -> bool:
    """Whether the routes are one declaration with one method and handler."""
    return len({(route.file, route.declared.line, route.method, route.handlers) for route in routes}) == 1
