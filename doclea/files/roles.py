"""What a file is for, judged by its path and its first lines."""

import re
from enum import IntEnum
from heapq import nlargest
from posixpath import basename, splitext

from doclea.text.secrets import mask_credentials


class Role(IntEnum):
    SOURCE = 0
    TEST = 1
    EXAMPLE = 2
    GENERATED = 3
    VENDORED = 4
    DATA = 5


_PROSE_SUFFIXES = {".md", ".markdown", ".mdc", ".mdx", ".rst", ".txt", ".adoc"}
_PROSE_NAMES = {"readme", "changelog", "changes", "contributing", "hacking"}
_LEGAL_TEXT = re.compile(r"([A-Z]+-)?(LICEN[SC]E|COPYING|NOTICE|AUTHORS)(-[\w-]+)?")
_NOT_PROSE = re.compile(r"(^|/)(cmakelists|robots|[\w.-]*(requirements|constraints)[\w.-]*|requirements/.*)\.txt$")

_SECRET = re.compile(
    r"""(^|/)(
        \.env(rc|[._-][^/]*)? | [^/]*\.env | \.?netrc | \.npmrc | \.pypirc | \.htpasswd | \.pgpass | \.git-credentials
      | \.dev\.vars[^/]* | \.s3cfg | \.boto | \.my\.cnf | \.vault-token | \.?kubeconfig | \.docker/config\.json
      | id_(rsa|dsa|ecdsa|ed25519)[^/]* | \.?(credentials|secrets?)((\.\w+)?\.(json|ya?ml|toml|ini|txt|properties))?
      | (client_secret|service[_-]?account)[^/]*\.json | [^/]*\.(tfstate(\.\d+)?(\.backup)? | tfvars(\.json)?)
      | [^/]*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg) | \.(ssh|aws|gnupg|kube)/.*
    )$""",
    re.VERBOSE,
)
_LONG_WORD = re.compile(r"[\w-]{20}")
_ENV_TEMPLATE = re.compile(r"(^|/)(\.env[\w.-]*[._-](example|sample|template|dist)|\.?(example|sample|template)\.env)$")
_LOCK_FILE = re.compile(r"(^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|[^/]*\.lockb?)$")
_ASSET_SUFFIX = re.compile(
    r"\.(png|jpe?g|gif|ico|webp|bmp|svg|eps|pdf|woff2?|ttf|otf|eot|mp[34]|wav|mov|zip|t?gz|bz2|xz|jar|class|pyc|so"
    r"|dll|dylib|exe|o|a|wasm|map|mo|pot?|snap|csv|tsv|fits|npy|onnx|sqlite3?|db)$"
)
_TEXT_ASSETS = (".svg", ".eps", ".map", ".po", ".pot", ".snap", ".csv", ".tsv")

_TEST = re.compile(
    r"(^|/)((?i:tests?|__tests__|__mocks__|specs?|e2e|testdata|fixtures|test[-_]suite|tests[-_]\w+)|\w+[._-][Tt]ests?|\w+Tests)/"
    r"|^testing/|(^|/)(test[_-][^/]*|conftest\.py|tests?\.\w+)$|[._-](tests?|spec|test-d)\.\w+$|[a-z0-9](Tests?|Spec)\.\w+$"
)
_EXAMPLE = re.compile(r"(^|/)_?(examples?|samples?|demos?|docs?|docs_src|bench(es|marks?)?|playground)/", re.I)
_MIGRATIONS = re.compile(r"(?:.*?/)??(?:(?:[a-z]+[_-])?migrations|migration|migrate|alembic/versions)/", re.I)
_JVM_PACKAGE = re.compile(r"(src/\w+/(java|kotlin|scala)/).*/")
_VENDORED = re.compile(r"(^|/)(_?vendor(ed)?|third[_-]?party|extern|cextern|bower_components|pods)/", re.I)
_GENERATED_PATH = re.compile(
    r"(^|/)(dist|_*generated_*)/|(_pb2(_grpc)?|\.pb|[._]generated|\.gen|\.designer)\.\w+$", re.I
)
_GENERATED_MARK = re.compile(
    r"^\W*(@generated|(code |this (file|code) (is|was|has been) )?(auto(matically)?[- ]?)?generated (by|from|code|file)"
    r"|auto-?generated\b)",
    re.I,
)
# People also write this above settings that they maintain.
_HANDS_OFF = re.compile(r"^[^\w\n]*+do not edit\b", re.I | re.M)
_DATA_SUFFIX = re.compile(r"\.(json[c5l]?|ya?ml|toml|ini|cfg|xml|properties|plist|txt|dat|log|html?|css|tex)$")

# People wrap their lines; minifiers and data dumps do not.
_MINIFIED_MEAN_LINE = 400
# They do paste in an image, a key or a prompt now and then.
_LONG_STRINGS = 4
_STRING = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`[^`\n]*+`?|[\w+/=]++""")
_TEMPLATE_TAG = re.compile(r"\{[{%]|<%|\sth:\w+=")


def is_prose(path: str) -> bool:
    """Whether a file belongs with the documents rather than with the code."""
    lowered = path.lower()
    name, suffix = splitext(basename(lowered))
    if not suffix:
        return name in _PROSE_NAMES or _LEGAL_TEXT.fullmatch(basename(path)) is not None
    return suffix in _PROSE_SUFFIXES and not _NOT_PROSE.search(lowered)


def migrations_folder(path: str) -> str:
    """The folder of database migrations that a file is in, or ""."""
    return found[0] if (found := _MIGRATIONS.match(path)) else ""


def is_migration(path: str) -> bool:
    """Those of a schema are numbered or dated. Code that imports another product's data goes by that name too."""
    return bool(folder := migrations_folder(path)) and any(map(str.isdigit, path.removeprefix(folder)))


def reason_to_skip_path(path: str) -> str | None:
    lowered = path.lower()
    if _SECRET.search(lowered) or spells_a_secret(path):
        return "may hold secrets"
    if _LOCK_FILE.search(lowered):
        return "lock file"
    if lowered.endswith((".min.js", ".min.css", ".min.mjs")):
        return "minified"
    return "binary or data" if is_asset(path) else None


def is_asset(path: str) -> bool:
    return _ASSET_SUFFIX.search(path.lower()) is not None


def spells_a_secret(path: str) -> bool:
    """Whether the name itself holds a token, which no index may then hold."""
    return _LONG_WORD.search(path) is not None and mask_credentials(path) != path


def is_skipped_text(path: str, reason: str) -> bool:
    """Whether a file that is skipped for its path can still be searched for a word."""
    if reason == "may hold secrets":
        return is_env_template(path)
    return reason in ("lock file", "minified") or (reason == "binary or data" and path.lower().endswith(_TEXT_ASSETS))


def is_env_template(path: str) -> bool:
    """Such as `.env.example`, which lists a project's variables."""
    return _ENV_TEMPLATE.search(path.lower()) is not None


def reason_to_skip_text(text: str) -> str | None:
    excess = len(text) - _MINIFIED_MEAN_LINE * (text.count("\n") + 5)
    if excess > 0 and "\n" in text.strip():
        excess -= sum(nlargest(_LONG_STRINGS, (len(found[0]) for found in _STRING.finditer(text))))
    return "minified" if excess > 0 else None


def role_of(path: str, text: str = "") -> Role:
    # Below a JVM source root the folders spell a package, and `com/example` is no example.
    located = _JVM_PACKAGE.sub(r"\1", path)
    if _VENDORED.search(located):
        return Role.VENDORED
    if _TEST.search(located):
        return Role.TEST
    if _GENERATED_PATH.search(located) or _says_generated(text[:600]):
        return Role.GENERATED
    if _EXAMPLE.search(located):
        return Role.EXAMPLE
    lowered = path.lower()
    if lowered.endswith((".html", ".htm")) and (lowered.endswith(".component.html") or _TEMPLATE_TAG.search(text)):
        return Role.SOURCE
    return Role.DATA if _DATA_SUFFIX.search(lowered) else Role.SOURCE


def _says_generated(head: str) -> bool:
    return any(map(_GENERATED_MARK.match, head.split("\n"))) or bool(
        _HANDS_OFF.search(head) and "generat" in head.lower()
    )
