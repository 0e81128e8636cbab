"""Telling symbols and paths from ordinary words, by their shape alone."""

import re
from collections.abc import Iterator

_CANDIDATE = re.compile(
    r"`(?P<quoted>[^`\n]{1,120})`"
    r"|(?<![\w@$./:])(?P<route>(?:(?:GET|POST|PUT|PATCH|DELETE) (?=/)|(?=/\S{0,200}?(?:\{|/[:<])))(?:/[\w.{}<>:-]*+)++)"
    r"|(?<![\w@$./])[\w@$./](?:[\w$./\\@#-]|::|->|:(?=\d))*+(?P<call>\()?",
    re.A,
)
_CODE_SHAPE = re.compile(
    r"""[A-Za-z0-9]_|_[A-Za-z]|::|->|[A-Za-z]\#[a-z]     # snake_case, Scope::name, Class#method
      | [a-z]{2}\d*+[A-Z][a-z]|^[a-z]{2,}+[A-Z]          # camelCase and CamelCase, but not gRPC or MySQL
      | [A-Z]{3}[A-Z][a-z]{3}|^[A-Z]{3}[a-z]{4}          # HTTPServer, IOError
      | [A-Za-z]{2}\.[A-Za-z]|^[A-Za-z]\.[A-Za-z]{2}     # a dotted name or a file
      | ^\.?/[a-z]|/[\w.-]++/|[a-z]/$|^(?:src|lib|app|tests?|docs|pkg|cmd)/""",
    re.VERBOSE,
)
_PATH = re.compile(
    r"[/\\]|\.(?:py|[cm]?[jt]sx?|vue|svelte|html|erb|go|rs|java|kt|rb|php|cs|[ch](?:pp)?|swift|md|toml|ya?ml|json)(?::|\Z)"
)
_PRODUCT_TEXT = """
    github gitlab bitbucket javascript typescript coffeescript node.js next.js vue.js nuxt.js asp.net macos ipados
    pytorch tensorflow numpy scipy clickhouse bigquery elasticsearch opensearch opentelemetry cloudflare cloudfront
    cloudwatch cloudformation paypal youtube linkedin wordpress powershell websocket websockets webassembly pagerduty
    launchdarkly sendgrid datadog hashicorp digitalocean sqlalchemy intellij
"""
# Written like symbols, but in a question they are nearly always the product.
_PRODUCTS = frozenset(_PRODUCT_TEXT.split())


def name_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where the symbols, paths and routes of a text are. What stands in backticks counts, whatever its shape."""
    for match in _CANDIDATE.finditer(text):
        if match["quoted"]:
            yield match.span("quoted")
            continue
        if match["route"]:
            yield match.start(), match.start() + len(match[0].rstrip(".:"))
            continue
        word = match[0].rstrip("(.-")
        if word.isalpha() and word.islower() and not match["call"]:
            continue
        is_call = match["call"] and word.isidentifier() and not text.startswith("s)", match.end())
        is_address = word.startswith(("//", "www."))
        if (is_call or _CODE_SHAPE.search(word)) and not is_address and word.lower() not in _PRODUCTS:
            yield match.start(), match.start() + len(word)


def is_path(name: str) -> bool:
    return _PATH.search(name) is not None


def names_in(text: str) -> list[str]:
    """The symbols and paths of a text, once each, in order."""
    return list(dict.fromkeys(text[start:end] for start, end in name_spans(text)))


def without_names(text: str, mark: str) -> str:
    """The text with `mark` in place of each symbol and path."""
    parts, kept_from = [], 0
    for start, end in name_spans(text):
        parts += [text[kept_from:start].removesuffix("`"), mark]
        kept_from = end + text.startswith("`", end)
    return "".join([*parts, text[kept_from:]])
