"""The conventions of frameworks that a query cannot state. Each function rewrites one file's sites."""

import re

from msgspec.structs import replace

from doclea.graph.extract.facts import DECLARED, Expr
from doclea.graph.links import sites as s
from doclea.graph.links.frameworks.nouns import singular
from doclea.graph.links.sites import Site, Term, text


def django(path: str, sites: list[Site]) -> list[Site]:
    """All but `path` take a regular expression."""
    for site in sites:
        if site.slots.pop("owner", text("path")).text != "path":
            site.options["regex"] = ""
    return sites


def django_rest(path: str, sites: list[Site]) -> list[Site]:
    """A view set's routes are named after its model, unless it is given a name. Its extra actions go under them."""
    resources = [site for site in sites if site.role == "resource" and "handler" in site.slots]
    for site in resources:
        site.slots.setdefault("name", text(site.slots["handler"].text.lower().removesuffix("viewset")))
    mounts = [
        replace(
            site, role="mount", slots=site.slots | {"child": site.slots["handler"], "namespace": site.slots["name"]}
        )
        for site in resources
    ]
    return sites + mounts


def nestjs(path: str, sites: list[Site]) -> list[Site]:
    """Where versions are in the URL, one follows the global prefix: the route's, its controller's, or the default."""
    versioned = [site for site in sites if "name" in site.slots]
    given = {site.router or site.slots.get("handler"): site.slots.pop("name") for site in versioned}
    kept = [site for site in sites if site.role == "router" or site not in versioned]
    for site in (site for site in kept if site.role == "route"):
        if version := given.get(site.slots.get("handler")) or given.get(site.slots.get("on", s.NOTHING).text):
            site.options["=version"] = _version_segment(version)
    for enabling in (site for site in versioned if site.role == "mount"):
        prefixing = next((site for site in kept if site.role == "mount"), enabling)
        token = text(f"/[version={_version_segment(given[None])}]")
        prefixing.slots["path"] = s.compose(s.JOIN, "", [prefixing.slots.get("path", text("")), token])
        kept += [enabling] * (prefixing is enabling)
    return kept


def _version_segment(version: Term) -> str:
    """Of several, the last. `VERSION_NEUTRAL` has none."""
    written = [each.text for each in version.walk() if each.op == s.TEXT and each.text]
    return f"v{written[-1]}" if written else ""


def spring_kotlin(path: str, sites: list[Site]) -> list[Site]:
    """A mapping on a class is the router of those on its methods."""
    for site in (site for site in sites if site.role == "route"):
        owner = site.source.rpartition(".")[0]
        if owner:
            site.slots["on"] = Term(s.ROUTER, f"{path}::{owner}")
            site.slots["handler"] = Term(s.NAME, expr=Expr(DECLARED, site.source))
        else:
            site.role, site.router = "router", f"{path}::{site.source}"
    return sites


def aspnet(path: str, sites: list[Site]) -> list[Site]:
    """Tokens stand for the controller and the action, and an action with no route of its own has the default one."""
    kept = []
    for site in sites:
        owner, action, written = (site.slots.get(slot, s.NOTHING) for slot in ("on", "handler", "path"))
        if site.role == "route" and owner.op == s.NAME and owner.text[:1].isupper() and action.op == s.NAME:
            if "method" not in site.slots and not written.op and not owner.text.endswith("Controller"):
                continue
            controller, name = owner.text.removesuffix("Controller"), action.text.removesuffix("Async")
            site.options |= {"=controller": controller, "=action": name, "=": "[controller]/[action]/{id?}"}
            site.slots["name"] = text(f"{controller}.{name}")
            if written.op == s.TEXT and written.text.startswith(("/", "~/")):
                site.options["absolute"], site.slots["path"] = "", text(written.text.lstrip("~"))
        kept.append(site)
    return kept


def go(path: str, sites: list[Site]) -> list[Site]:
    """The library decides which argument is the handler. To net/http, a final slash stands for all below it."""
    for site in sites:
        written = site.slots.get("path", s.NOTHING)
        if "subtree" in site.options and "method" not in site.slots and re.search(r"\w/$", written.text):
            site.slots["path"] = s.compose(s.LIST, "", [written, text(f"{written.text}{{path...}}")])
        second = site.slots.pop("owner", None)
        if second is not None and site.framework == "echo":
            site.slots["handler"] = second
    return sites


def laravel(path: str, sites: list[Site]) -> list[Site]:
    """Controllers by name, nested resources, and files of routes."""
    kept = []
    for site in sites:
        slots = site.slots
        handler = slots.get("handler", s.NOTHING)
        if handler.op == s.TEXT and ("@" in handler.text or site.role == "resource"):
            name, _, method = handler.text.partition("@")
            owner = Term(s.CLASS_IN, "/".join(re.findall(r"\w+", name)[-2:]).removeprefix("Controllers/") + ".php")
            slots["handler"] = s.member_of(owner, method) if method else owner
        if site.role == "resource" and "path" in slots:
            *outer, last = slots["path"].text.split(".")
            site.options["parameter"] = singular(last.rpartition("/")[2]).replace("-", "_")
            site.options["without"] = "create edit" if slots["method"].text == "apiResource" else ""
            slots["name"] = text(slots["path"].text.rpartition("/")[2])
            slots["path"] = text("/".join([*(f"{name}/{{{singular(name)}}}" for name in outer), last]))
        if site.role == "mount":
            files = [term.text for term in slots.get("child", s.NOTHING).walk() if term.text.endswith(".php")]
            if not files:
                continue
            slots["child"] = Term(s.ROUTER, f"*{files[0].rpartition('/')[2]}")
        kept.append(site)
    if f"/{path}".endswith("/routes/api.php"):
        kept.append(Site("router", "laravel", {"path": text("api")}, {}, 1, 1, router="*api.php"))
    return kept


def laravel_container(path: str, sites: list[Site]) -> list[Site]:
    """Of the calls of methods, those on what the container makes."""
    made = [
        site for site in sites if site.slots["owner"].text in ("app", "resolve", "make") and site.slots["owner"].items
    ]
    return [replace(site, slots=site.slots | {"owner": site.slots["owner"].items[0]}) for site in made]


def mybatis(path: str, sites: list[Site]) -> list[Site]:
    """A statement's id is a method of the interface that the mapper's namespace names."""
    namespace = sites[0].slots["name"].text
    for site in sites[1:]:
        site.slots["name"] = text(f"{namespace}.{site.slots['name'].text}")
    return sites
