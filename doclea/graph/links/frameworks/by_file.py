"""Frameworks in which a file's place is its route. Each function rewrites one file's sites."""

import re
from collections.abc import Sequence
from posixpath import dirname, join, normpath

from msgspec.structs import replace

from doclea.graph.extract.facts import DECLARED, Expr
from doclea.graph.links import sites as s
from doclea.graph.links.sites import Site, Term, text
from doclea.graph.links.urls import route_paths

SVELTEKIT_FOLDER = r"(?:^|/)src/routes/((?:.*/)?)"
NUXT_FILE = r"(?:^|/)server/(?:routes/|(?=api/))(.+?)(?:\.(get|post|put|patch|delete))?\.[jt]s$"
RAZOR_FILE = r"(?:^|/)(?:Areas/(\w+)/)?Pages(/.+)\.cshtml"

_NEXT_FILE = re.compile(r"(?:.*/)?(?:app/(?P<app>(?:.*/)?)(?P<kind>route|page)|pages/(?P<pages>.*?))\.[jt]sx?")
_PARAMETERS = (
    (r"\[\[\.\.\.(\w+)\]\]", r"{\1...?}"),
    (r"\[\.\.\.(\w+)(?:=\w+)?\]", r"{\1...}"),
    (r"\[\[(\w+)(?:=\w+)?\]\]", r"{\1?}"),
    (r"\[(\w+)(?:=\w+)?\]", r"{\1}"),
)
_LOADERS = "+page.server.js", "+page.server.ts", "+page.js", "+page.ts"
_RAZOR_HANDLER = re.compile(r"On(Get|Post|Put|Patch|Delete)([A-Z]\w*?)??(?:Async)?")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)=(?:["']([^"']*+)["']|(\{))""")


def nextjs(path: str, sites: list[Site]) -> list[Site]:
    found = _NEXT_FILE.fullmatch(path)
    folders = (found["app"] or found["pages"] or "").split("/") if found else []
    # A folder such as `(.)photo` shows another route in its own way, and is none itself.
    if not found or any(
        folder.startswith(("_", "(.")) or folder.endswith((".test", ".spec", ".d")) for folder in folders
    ):
        return []
    if found["pages"] and folders[-1] == "index":
        folders.pop()
    url = _url([folder for folder in folders if not folder.startswith("@")])
    is_api = bool(found["pages"]) and folders[:1] == ["api"]
    # Many applications have a folder of pages.
    options = {"beside": "next.config"} if found["pages"] and not is_api else {}
    return [
        replace(site, options=site.options | options)
        for site in _exported(sites, url, None if found["kind"] == "route" else "" if is_api else "GET")
    ]


def nuxt(path: str, sites: list[Site]) -> list[Site]:
    name, method = _place(NUXT_FILE, path)
    routes = _exported(sites, _url(f"/{name}".removesuffix("/index").split("/")), method.upper())
    return [replace(site, options=site.options | {"beside": "nuxt.config"}) for site in routes]


def sveltekit_server(path: str, sites: list[Site]) -> list[Site]:
    return _exported(sites, _sveltekit_url(path), None)


def sveltekit_actions(path: str, sites: list[Site]) -> list[Site]:
    actions = [site for site in sites if site.source.rpartition(".")[0] == "actions"]
    for site in actions:
        name = f"{dirname(path)}?/{site.source.rpartition('.')[2]}"
        site.slots = _handled(site) | {"path": text(_sveltekit_url(path)), "method": text("POST"), "name": text(name)}
    return actions


def sveltekit(path: str, sites: list[Site]) -> list[Site]:
    """A page is loaded by the scripts beside it, and a form in its folder posts to its actions."""
    kept = []
    for site in sites:
        if site.role == "route" and path.rpartition("/")[2].startswith("+page"):
            loaders = [Term(s.EXPORT, "load", (text(join(dirname(path), name)),)) for name in _LOADERS]
            handlers = s.compose(s.EITHER, "", loaders)
            slots = {"path": text(_sveltekit_url(path)), "method": text("GET"), "handler": handlers}
            kept.append(replace(site, slots=slots, span=(0, 1)))  # Not that of a link at the file's start.
        elif site.role == "request":
            tag, given = _tag(site)
            posts = tag == "form" and given.get("method", "").upper() == "POST"
            if (action := given.get("formaction") or given.get("action", "?/default" * posts)).startswith("?/"):
                kept.append(_named(site, dirname(path) + action.partition("&")[0], "POST"))
    return kept


def razor_handlers(path: str, sites: list[Site]) -> list[Site]:
    """They lie under their page, which is their router. Each also renders it."""
    page, router, kept = _place(RAZOR_FILE, path)[1], path.removesuffix(".cs"), []
    for site in sites:
        if found := _RAZOR_HANDLER.fullmatch(site.source.rpartition(".")[2].partition("#")[0]):
            name = text(page + f"?handler={found[2]}" * bool(found[2]))
            site.slots = _handled(site) | {"on": Term(s.ROUTER, router), "method": text(found[1].upper()), "name": name}
            view = {"template": text(router.rpartition("/")[2])}
            kept += [site, replace(site, role="render", slots=view, options={"finds": "{beside}"})]
    own = {"path": text(_razor_url(path))}
    return kept + [replace(site, role="router", slots=own, router=router) for site in kept[:1]]


def razor_page(path: str, sites: list[Site]) -> list[Site]:
    """What follows `@page` is added to the file's path, or takes its place if it starts at the root."""
    for site in sites:
        written = site.slots["path"].text.lstrip("~")
        paths = route_paths(written if written.startswith("/") else f"{_razor_url(path)}/{written}")
        site.slots = {"child": Term(s.ROUTER, path), "path": s.compose(s.LIST, "", [text(each) for each in paths])}
    return sites


def razor_links(path: str, sites: list[Site]) -> list[Site]:
    """What names no page means its own."""
    own, kept = _place(RAZOR_FILE, path)[1] if re.search(RAZOR_FILE, path) else "", []
    for site in sites:
        tag, given = _tag(site)
        page, handler = given.get("asp-page"), given.get("asp-page-handler")
        if page or handler or (tag == "form" and not given.keys() & {"action", "asp-action", "asp-controller"}):
            method = "GET" if tag == "a" else given.get("method", "POST" if page or tag != "form" else "GET").upper()
            page = normpath(join(dirname(own), page)) if page else own
            kept += [_named(site, page + f"?handler={handler}" * bool(handler), method)] * page.startswith("/")
    return kept


def _place(pattern: str, path: str) -> Sequence[str]:
    found = re.search(pattern, path, re.IGNORECASE)
    assert found is not None  # The framework's `files` has the same pattern.
    return found.groups("")


def _razor_url(path: str) -> str:
    area, page = _place(RAZOR_FILE, path)
    return _url([area, *page.removesuffix("/Index").split("/")])


def _sveltekit_url(path: str) -> str:
    return _url(_place(SVELTEKIT_FOLDER, path)[0].split("/"))


def _url(folders: Sequence[str]) -> str:
    url = "/" + "/".join(folder for folder in folders if folder and not folder.startswith("("))
    for written, parameter in _PARAMETERS:
        url = re.sub(written, parameter, url)
    return url


def _exported(sites: list[Site], url: str, method: str | None) -> list[Site]:
    """The default export with this method, or with none the exports that are named after one."""
    kept = [site for site in sites if (site.slots["name"].text == "default") != (method is None)]
    for site in kept:
        name = site.slots.pop("name").text
        site.slots |= {"path": text(url), "method": text(name if method is None else method)}
        site.slots.setdefault("handler", Term(s.EXPORT, name))
    return kept


def _handled(site: Site) -> dict[str, Term]:
    """By the symbol that the site is in."""
    return {"handler": Term(s.NAME, expr=Expr(DECLARED, site.source))}


def _tag(site: Site) -> tuple[str, dict[str, str]]:
    """Its name and attributes. The value of one that is computed is `{`."""
    attributes = _ATTRIBUTE.findall(site.slots["url"].text)
    return site.slots["name"].text, {name.lower(): value or computed for name, value, computed in attributes}


def _named(site: Site, name: str, method: str) -> Site:
    return replace(site, slots={"url": s.compose(s.ROUTE_NAME, "", [text(name)]), "method": text(method)})
