"""Secrets that their own form gives away: providers' tokens, private keys, and credentials in an address."""

import re
from collections.abc import Iterator

from doclea.text.secrets.values import Span, is_made_up, is_placeholder, looks_random, places

# The kind, the prefixes, and what follows one. Where that has a group, only the group is secret.
_PROVIDERS = [
    ("an AWS access key", "AKIA ASIA", r"[A-Z0-9]{16}\b"),
    ("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"[A-Za-z0-9]{20}\w{8,}"),
    ("a GitLab token", "glpat- glrt- gldt- glptt-", r"[\w-]{20,}(?:\.\w+)*"),
    ("a Slack token", "xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-", r"\d[A-Za-z0-9-]{18,}"),
    ("a Slack webhook", "hooks.slack.com/services/", r"T\w{6,14}/B\w{6,14}/([A-Za-z0-9]{20,})"),
    ("a Discord webhook", "discord.com/api/webhooks/ discordapp.com/api/webhooks/", r"\d{15,22}/([\w-]{40,})"),
    ("a Stripe key", "sk_live_ rk_live_ sk_test_ rk_test_ whsec_", r"[A-Za-z0-9]{16,}"),
    ("an Anthropic key", "sk-ant-", r"[\w-]{30,}"),
    ("an OpenAI key", "sk-", r"(?:proj|svcacct|admin|or-v1)-[\w-]{30,}|[A-Za-z0-9]{32,}"),
    ("a Google API key", "AIza", r"[\w-]{35,}"),
    ("a Google OAuth secret", "GOCSPX- ya29.", r"[\w-]{24}[\w.-]*"),
    ("a Hugging Face token", "hf_", r"[A-Za-z0-9]{30,}\b"),
    ("an npm token", "npm_", r"[A-Za-z0-9]{36,}\b"),
    ("a PyPI token", "pypi-Ag", r"[\w-]{50,}"),
    ("a RubyGems key", "rubygems_", r"[a-f0-9]{48}"),
    ("a Docker token", "dckr_pat_", r"[\w-]{24,}"),
    ("a SendGrid key", "SG.", r"[\w-]{20,24}\.[\w-]{39,}"),
    ("a Shopify token", "shpat_ shpss_ shpca_ shppa_", r"[a-fA-F0-9]{32}"),
    ("a DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", r"[a-f0-9]{64}"),
    ("a Square token", "sq0atp- sq0csp-", r"[\w-]{22,}"),
    ("a Vault token", "hvs. hvb.", r"[A-Za-z0-9]{12}[\w-]{12,}"),
    ("a Grafana token", "glsa_ glc_", r"[A-Za-z0-9]{30}[\w+/=]*"),
    ("a Sentry token", "sntrys_ sntryu_", r"[\w+/=]{40,}"),
    ("a Databricks token", "dapi", r"[a-f0-9]{32}"),
    ("an API key", "gsk_ xai- pplx- r8_ lin_api_ ntn_ sbp_ sb_secret_ PMAK- ATATT3", r"[A-Za-z0-9]{20}[\w=-]{8,}"),
    ("an age key", "AGE-SECRET-KEY-1", r"[A-Z0-9]{58}"),
    ("a JSON Web Token", "eyJ", r"(?<!\w[_-]eyJ)[\w-]{8,1000}+\.ey[\w-]{8,8000}+\.[\w-]{16,}"),
    # Base64 of "-----BEGIN ", then of "PRIVATE KEY" at each of its three offsets.
    (
        "a private key",
        "LS0tLS1CRUdJTi",
        r"[A-Za-z0-9]{0,16}(?:UFJJVkFURSBL|SSVZBVEUgS0|UklWQVRFIEtF)[A-Za-z0-9+/=]{40,}",
    ),
]
_TOKENS = [(kind, prefix, re.compile(rest, re.ASCII)) for kind, all, rest in _PROVIDERS for prefix in all.split()]
# Every token above is a run of at least twenty such characters, and little else in a project is.
_TOKEN_BYTES = bytes(ord("x" if re.match(rb"[\w+/=.-]", bytes([code])) else " ") for code in range(256))
_SHORTEST_TOKEN = b"x" * 20
_STARTS_A_WORD = re.compile(r"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})")

_KEY_HEADER = re.compile(r"PRIVATE KEY(?: BLOCK)?-----")
# Its lines may be quoted and joined in any way. The last ones are short, and are known by what is around them.
_KEY_LINE = re.compile(r"(?<!\\)(?:[A-Za-z0-9+/]|\\/){40,}=*|(?<=\\n)[A-Za-z0-9+/]{40,}=*")
_SHORT_KEY_LINE = re.compile(r"""(?:(?<=[\s"'])|(?<=\\n))=?[A-Za-z0-9+/]{2,80}+=*+(?=["'\\\r\n]| ?-----)""")
_KEY_GAP = 300

_URL_PASSWORD = re.compile(
    r"""://[^\s/:"'`<>]{0,100}+:(?!\d{1,5}[/?#])([^\s"'`<>]{1,200}?)@(?=[\w\[${(<%-][^\s@"',;]{0,200}+(?:(?!@)|(?<=/)))"""
)
_URL_TOKEN = re.compile(r"://([\w-]{20,200}+)(?::|:x-oauth-basic)?@")
_AFTER_LITERAL = [
    ("://", _URL_PASSWORD),
    ("oracle:thin:", re.compile(r"oracle:thin:\w{1,100}/([^\s@]{1,100})@")),
    ("curl ", re.compile(r"""curl (?:[^\n]|\\\n){0,300}?(?<!\S)(?:-u|--user) ["']?[^\s:]{1,100}:([^\s"'`]{1,200})""")),
    ("mysql", re.compile(r"""mysql(?:dump|admin)? (?:[^\n|;&]{0,200}? )?-p["']?([^\s"'`]{1,200})""")),
    ("IDENTIFIED ", re.compile(r"""IDENTIFIED (?:WITH \w{1,40} )?BY ["']([^\n"']{1,200})["']""")),
]
_GO_ADDRESS = re.compile(r"""\w:([^\s:"'`]{1,100})\Z""")
_AUTHORIZATION = re.compile(r"\w+ ([\w.~+/-]{12,}=*)")


def provider_tokens(text: str) -> Iterator[tuple[Span, str]]:
    runs = " ".join(_long_runs(text))
    for kind, prefix, rest in _TOKENS:
        end = 0
        for at in places(text, prefix) if prefix in runs else ():
            if at >= end and _STARTS_A_WORD.match(text, at) and (match := rest.match(text, at + len(prefix))):
                start, end = match.span(1) if rest.groups else (at, match.end())
                if not is_made_up(text[start:end]):
                    yield (start, end), kind


def _long_runs(text: str) -> Iterator[str]:
    kinds, end = text.encode("ascii", "replace").translate(_TOKEN_BYTES) + b" ", 0
    while (start := kinds.find(_SHORTEST_TOKEN, end)) >= 0:
        end = kinds.find(b" ", start)
        yield text[start:end]


def private_keys(text: str) -> Iterator[Span]:
    """The lines of base64 after a key's header. Code that merely names the header has none."""
    for header in _KEY_HEADER.finditer(text):
        if "BEGIN" not in text[max(0, header.start() - 30) : header.start()]:
            continue
        at, footer = header.end(), text.find("-----", header.end())
        for line in _KEY_LINE.finditer(text, at, len(text) if footer < 0 else footer):
            if line.start() - at > _KEY_GAP:
                break
            at = line.end()
            yield line.span()
        # A key may also be wrapped narrowly, or be cut short.
        is_key = at > header.end() or looks_random("".join(text[at : at + 60].replace("\\n", "").split()))
        if is_key and footer >= 0 and text.startswith("END", footer + 5):
            yield from (line.span() for line in _SHORT_KEY_LINE.finditer(text, at, footer + 5))


def credentials_in_addresses(text: str) -> Iterator[Span]:
    """In a URL, a database's address, a command that connects, or the header `Authorization`."""
    found = [pattern.match(text, at) for literal, pattern in _AFTER_LITERAL for at in places(text, literal)]
    found += (_GO_ADDRESS.search(text, max(0, at - 102), at) for at in places(text, "@tcp("))
    yield from (match.span(1) for match in found if match and _is_password(match[1]))
    found = [_URL_TOKEN.match(text, at) for at in places(text, "://")]
    found += (_AUTHORIZATION.match(text, at) for word in ("Bearer ", "Basic ", "Token ") for at in places(text, word))
    yield from (match.span(1) for match in found if match and looks_random(match[1]) and not is_made_up(match[1]))


def _is_password(value: str) -> bool:
    return value.lower() not in ("password", "passwd", "pass", "pwd", "token") and not is_placeholder(value)
