"""Finds sites in text that no grammar reads: the phrases of template languages and settings, and HTML's links."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from doclea.graph.links import sites as s
from doclea.graph.links.framework import HTML, TEMPLATE_FILES, Framework
from doclea.graph.links.sites import NOTHING, Site, Term, compose, text
from doclea.graph.model import Symbol

# An unclosed comment runs to the end, and an expression is short, which keeps all of these linear.
_COMMENT = re.compile(
    r"<!--.*?(?:-->|\Z)|\{#[ -].*?(?:#\}|\Z)|\{\{(?:!?--|-? ?/\*).*?(?:(?:--|\*/ ?-?)\}\}|\Z)|<%#.*?(?:%>|\Z)"
    r"|\{% comment\b.*?(?:\{% endcomment|\Z)|@\*\s.*?(?:\*@|\Z)",
    re.DOTALL,
)
_SETTINGS_COMMENT = re.compile(r"^[ \t]*+[#;].*", re.MULTILINE)
_CODE = r"\{\{.{0,400}?\}\}|\{%.{0,400}?%\}|\{!!.{0,400}?!!\}|<%.{0,400}?%>|<\?.{0,400}?\?>|[$#]\{[^}]{0,400}\}"
_EXPRESSION = re.compile(_CODE, re.DOTALL)
_TAG = re.compile(r"<([a-zA-Z][\w-]*+)\s((?:\"[^\"]{0,2000}\"|'[^']{0,2000}'|[^<>\"']){0,2000}+)>")
_PUG_TAG = re.compile(r"(?m)^[ \t]*+(\w*+)[.#\w-]*+\(((?:\"[^\"]{0,2000}\"|'[^']{0,2000}'|[^()\"']){0,2000}+)\)")
_ATTRIBUTE = re.compile(r"(?<![\w:@.-])([\w:@.-]++)=(?:\"([^\"]*+)\"|'([^']*+)'|\{[`\"']([^`\"']*+)[`\"']\})")
_URL_ATTRIBUTE = re.compile(
    r"(?:th:|:(?=href))?(?:href|src|action|formaction)|(?:data-)?hx-(\w+)|data-[\w-]*(?:url|href|action)"
)
_QUOTED_PATH = re.compile(r"\W++[\w.]++[ (]++[\"'`](/[^\"'`]*+)[\"'`]")
_CONCATENATED = re.compile(
    r" *+(?:[+~]|\.(?!\w)) *+(?:[\"'`]([^\"'`]*+)[\"'`]|(?:[\w$:]|->|\.(?=\w)|\([^()]*+\)|\[[^\]]*+\])*+)"
)
_SPOOFED_METHOD = re.compile(r"(?:method(?:_field)?\(|name=\"_method\"[^>]{0,80}value=)[\"'](\w+)")
_THYMELEAF = re.compile(r"@\{([^(]*)(?:\(.*)?\}", re.DOTALL)
_ELSEWHERE = re.compile(r"(?:https?:)?//(?!localhost)\w")
_SCRIPT = re.compile(r"<script\b.*?(?:</script|\Z)", re.DOTALL)
_SCRIPT_REQUEST = re.compile(
    r"""(?:\bfetch|(?:\$|axios)\.(?P<verb>get(?:JSON)?|post|put|patch|delete))\(\s*+(["'`])(?P<url>/[^"'`\n]{0,300}+)\2"""
    r"\s*+(?=(?P<options>\)|,[^;]{0,300}+))"
)
_SCRIPT_METHOD = re.compile(r"""\bmethod["']?: *+["'](\w++)""")
_MAX_FORM = 4000


class Markup:
    def __init__(self, path: str, content: str, symbols: Sequence[Symbol], frameworks: list[Framework]) -> None:
        self._path, self._symbols, self._frameworks = path.lower(), symbols, frameworks
        self._is_html = any(framework.name == HTML for framework in frameworks)
        comment = _COMMENT if self._is_html or content.lstrip().startswith("<") else _SETTINGS_COMMENT
        self._content = comment.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), content)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in content.split("\n"))]
        self._names: dict[int, Site] = {}

    def sites(self) -> list[Site]:
        sites = []
        for framework in self._frameworks:
            for phrase in framework.phrases:
                for found in re.finditer(phrase.pattern, self._content):
                    slots = {slot: text(value) for slot, value in found.groupdict().items() if value is not None}
                    site = self._site(phrase.role, framework.name, slots, found.start())
                    site.options = dict(phrase.options)
                    site.end_line = bisect_right(self._line_starts, found.end() - 1)
                    if phrase.role == "named":
                        site.role, site.slots = "request", {"url": compose(s.ROUTE_NAME, "", [slots["name"]])}
                        self._names[found.start()] = site
                    sites.append(site)
        if self._is_html:
            sites += self._links()
            sites += self._scripts() if re.search(TEMPLATE_FILES, self._path) else ()
        return sites

    def _site(self, role: str, framework: str, slots: dict[str, Term], offset: int) -> Site:
        line = bisect_right(self._line_starts, offset)
        around = (each.key for each in reversed(self._symbols) if each.start_line <= line <= each.end_line)
        return Site(role, framework, slots, {}, line, line, next(around, ""), (offset, offset))

    def _links(self) -> Iterator[Site]:
        """The requests of links and forms. One that names its route is known already, and gets its method here."""
        # Quotes and brackets inside a template's expression do not end an attribute or a tag.
        plain = _EXPRESSION.sub(lambda found: "\0" * len(found[0]), self._content)
        named_at = sorted(self._names)
        for tag in (_PUG_TAG if self._path.endswith(".pug") else _TAG).finditer(plain):
            spans = {
                found[1].lower(): found.span(found.lastindex or 0) for found in _ATTRIBUTE.finditer(plain, *tag.span(2))
            }
            values = {name: self._content[start:end] for name, (start, end) in spans.items()}
            if action := values.get("asp-action"):
                name = text(f"{values.get('asp-controller', '')}.{action}")
                method = (values.get("method", "POST") if tag[1] == "form" else "GET" if tag[1] == "a" else "?").upper()
                slots = {"url": compose(s.ROUTE_NAME, "", [name]), "method": text(method)}
                yield self._site("request", HTML, slots, tag.start())
            for attribute, (start, end) in spans.items():
                if not (known := _URL_ATTRIBUTE.fullmatch(attribute)):
                    continue
                verb = text(known[1] or self._method(tag, attribute, values))
                if inside := named_at[bisect_right(named_at, start - 1) : bisect_right(named_at, end)]:
                    for offset in inside:
                        self._names[offset].slots["method"] = verb
                elif "/" in (url := values[attribute].strip("`")) and not _ELSEWHERE.match(url):
                    site = self._site("request", HTML, {"url": _url(url), "method": verb}, start)
                    site.options["page"] = ""
                    yield site

    def _method(self, tag: re.Match[str], attribute: str, values: dict[str, str]) -> str:
        """Anything but a verb leaves the method open."""
        if given := values.get("data-turbo-method") or values.get("data-method") or values.get("formmethod"):
            return given
        if tag[1].lower() == "form" and attribute.endswith("action") and not attribute.startswith("data-"):
            body = self._content[tag.end() : tag.end() + _MAX_FORM].partition("</form")[0]
            spoofed = _SPOOFED_METHOD.search(body)
            return spoofed[1] if spoofed else values.get("method") or values.get("th:method") or "GET"
        return values.get("method", "GET") if attribute.endswith(("href", "src")) else "?"

    def _scripts(self) -> Iterator[Site]:
        """The requests of a template's scripts, which its own tags keep any grammar from reading."""
        for script in _SCRIPT.finditer(self._content):
            for call in _SCRIPT_REQUEST.finditer(self._content, *script.span()):
                given = _SCRIPT_METHOD.search(call["options"])
                method = call["verb"] or (given[1] if given else "?" if call["options"].startswith(",") else "GET")
                yield self._site("request", HTML, {"url": _url(call["url"]), "method": text(method)}, call.start())


def _url(value: str) -> Term:
    if link := _THYMELEAF.fullmatch(value):
        return text(link[1].strip("'|"))
    pieces, end = [], 0
    for found in _EXPRESSION.finditer(value):
        pieces.append(text(value[end : found.start()]))
        end = found.end()
        # A helper that is given a path, at the start of a link, puts the application's base before it.
        if not found.start() and (path := _QUOTED_PATH.match(found[0])):
            pieces.append(text(path[1]))
            while path := _CONCATENATED.match(found[0], path.end()):
                pieces.append(NOTHING if path[1] is None else text(path[1]))
        else:
            pieces.append(NOTHING)
    return compose(s.JOIN, "", [*pieces, text(value[end:])])
