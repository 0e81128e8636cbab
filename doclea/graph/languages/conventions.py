"""What answers about a symbol must know of its language, beyond what parsing and resolution record."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from posixpath import dirname

from doclea.graph.languages import LANGUAGES, rules_of
from doclea.graph.model import CALLABLE_KINDS, Symbol

# Python runs it to make an instance, before the constructor proper.
ALLOCATOR = "__new__"

_COMMENT = re.compile(r"^\s*(?:#+(?:\s|$)|\*\s|--\s)|(?:^|\s)(?://|/\*|# |<!--|\{#|<%#)")
_TEST_BLOCK = re.compile(r"""\s*(?:it|test|specify|describe|context|scenario)(?:\.\w+)*[ (]\s*(["'`])(.{1,200}?)\1""")
_BASE_CALL = re.compile(r"\b(super\b|base\.|parent::)")
_OPERATOR = re.compile(r"\W+|operator\b.+")
_RECEIVER, _KEY = re.compile(r"[.>:@#]\s?$"), re.compile(r" ?(:(?!:)|=(?![=>]))")
_UNPACKS, _UNPACKED = re.compile(r"(^|[{,])\s*$"), re.compile(r" ?([,}]|$)")
_DECLARES = re.compile(r"\b(?:let|const|var|val)\s+(?:mut\s+)?$")
_EXPORT = re.compile(r"export\s++(?:default\s++|(?:type\s*+)?\{[\w\s,$]*+)|exports\s*+=\s*+(?:\{[\w\s,$]*+)?")
_IMPORTS = re.compile(
    r"(?:\s*+(?:import|from|use|using|package|namespace|<\?php|export(?= \{))\b"
    r"(?:[^\n{(=]|\{[^{}(]*+\}|\([^()]*+\))*+)++\s*+"
)
_DOCSTRING_LINES = 2


@dataclass(frozen=True)
class Conventions:
    spellings: Callable[[Symbol], Sequence[str]] = lambda symbol: (symbol.name,)
    """The words that code writes for a symbol."""
    name_marks: tuple[str, ...] = ()
    """What makes another name of a name that it follows."""
    special_methods: str = ""
    """A pattern for the names of the methods that the language calls without naming them."""
    is_part: Callable[[Symbol], bool] = lambda symbol: is_extension(symbol)
    """Whether declarations of its qualified name in other files belong to the same symbol."""
    is_file_private: Callable[[Symbol], bool] = lambda symbol: False
    """Whether it is no part of such a symbol, in spite of its name."""
    scope: Callable[[str, Symbol], str] = lambda path, symbol: path
    """The file or folder in which its qualified name stands for one symbol."""
    anonymous_type: str = ""
    """What to call a value that implements a type without having a name, if there are such."""
    lambda_interfaces: bool = False
    """A lambda can implement an interface of one method."""
    inner_docstring: Callable[[Sequence[str]], range] | None = None
    """The lines of a symbol's source that are the lesser part of its docstring."""


def family(language: str | None) -> str | None:
    """Languages whose code can call each other's directly share a family."""
    return rules_of(language).family if language else None


def can_call(caller: str | None, callee: str | None) -> bool:
    """A template may hold any language, and any may name what a schema declares."""
    return caller not in LANGUAGES or callee not in LANGUAGES or family(caller) == family(callee)


def conventions_of(language: str | None) -> Conventions:
    return _BY_FAMILY.get(family(language), _USUAL)


def can_mean(language: str, symbol: Symbol, before: str, after: str) -> bool:
    """Whether a name that the resolver passed over, between these parts of a line, can be this symbol's."""
    # A call would be bound or open, unless it is a library's or a variable's.
    if after.startswith(("(",) * (symbol.kind in CALLABLE_KINDS) + conventions_of(language).name_marks):
        return False
    if symbol.kind not in ("method", "field") or rules_of(language).implicit_self:
        return True
    is_key = symbol.kind == "field" and _KEY.match(after)
    return bool(_RECEIVER.search(before) or is_key or (_UNPACKS.search(before) and _UNPACKED.match(after)))


def is_called_implicitly(language: str | None, name: str) -> bool:
    return bool(_OPERATOR.fullmatch(name) or re.fullmatch(conventions_of(language).special_methods, name))


def is_extension(symbol: Symbol) -> bool:
    """Whether it only adds members to a type that is declared elsewhere."""
    return symbol.kind == "type" and "extension" in symbol.signature.split()[:4]


def is_default_export(symbol: Symbol) -> bool:
    return symbol.signature.startswith("export default")


def is_stored(language: str | None, kind: str) -> bool:
    """Whether a symbol is a database's table or column, which a schema and its migrations each declare."""
    return language in ("sql", "prisma") and kind in ("struct", "field", "enum")


def declares_variable(before: str) -> bool:
    """Whether the name that follows this start of a line is declared there."""
    return _DECLARES.search(before[-40:]) is not None


def only_passes_names(text: str) -> bool:
    """Whether some lines are nothing but imports and lists of exports."""
    return _IMPORTS.fullmatch(text) is not None


def opens_export(before: str) -> bool:
    """Whether what follows this start of a file is a name that is only exported, as in `export { a, b }`."""
    return (start := before.rfind("export")) >= 0 and _EXPORT.fullmatch(before, start) is not None


def root_package_file(package: str) -> str:
    """No folder names the package at a Go module's root, but by custom a file does."""
    return f"{package}.go"


def calls_base_method(line: str, qualified_name: str) -> bool:
    """Whether an override's line calls the method that it overrides on itself, which no dispatch redirects."""
    return bool(_BASE_CALL.search(line)) or qualified_name in line.replace("::", ".")


def block_title(line: str) -> str | None:
    """The title of a test that is a block and not a function, as in Jest and RSpec."""
    return titled[2] if (titled := _TEST_BLOCK.match(line)) else None


def opens_comment(before: str) -> bool:
    """Whether what follows this start of a line is in a comment, in the syntax of any common language."""
    found = _COMMENT.search(before)
    return found is not None and not opens_string(before[: found.start()])


def opens_string(before: str) -> bool:
    """Whether what follows is a string's own text: not code that it interpolates, nor an attribute of markup."""
    quote, start = "", 0
    for mark in re.finditer(r"""\\.|["'`]""", before):
        if mark[0] == quote:
            quote = ""
        elif not quote and len(mark[0]) == 1:
            quote, start = mark[0], mark.start()
    inside = before[start:]
    is_code = inside.count("{") > inside.count("}") or "<%" in inside or before[:start].endswith("=")
    return bool(quote) and not is_code


def _python_docstring(source: Sequence[str]) -> range:
    marks = [at for at, line in enumerate(source) for _ in range(line.count('"""'))][:2]
    if len(marks) < 2 or marks[1] - marks[0] <= 2 * _DOCSTRING_LINES:
        return range(0)
    return range(marks[0] + _DOCSTRING_LINES, marks[1] + 1)


def _attribute_spellings(symbol: Symbol) -> Sequence[str]:
    short = symbol.name.removesuffix("Attribute") if symbol.kind == "class" else ""
    return list(dict.fromkeys(filter(None, (symbol.name, short))))


def _model_spellings(symbol: Symbol) -> Sequence[str]:
    """Prisma's client has a member for each model."""
    member = symbol.name[:1].lower() + symbol.name[1:]
    return [symbol.name, *(f"{client}.{member}" for client in ("prisma", "db", "tx") if symbol.kind == "struct")]


def _go_scope(path: str, symbol: Symbol) -> str:
    """A package holds a name twice only under different build tags."""
    return path if symbol.qualified_name in ("init", "main", "_") else f"{dirname(path)}/"


_USUAL = Conventions()
_BY_FAMILY: dict[str | None, Conventions] = {
    "c": Conventions(
        is_part=lambda symbol: symbol.is_stub or symbol.kind == "module",
        is_file_private=lambda symbol: symbol.qualified_name == symbol.name and symbol.signature.startswith("static"),
    ),
    "csharp": Conventions(spellings=_attribute_spellings, is_part=lambda symbol: "partial " in symbol.signature),
    "go": Conventions(scope=_go_scope),
    "javascript": Conventions(anonymous_type="An object"),
    "jvm": Conventions(anonymous_type="An anonymous class", lambda_interfaces=True),
    "php": Conventions(
        special_methods="__(call|get|set|invoke|toString|destruct|clone|isset|unset|(un)?serialize|sleep|wakeup)",
        anonymous_type="An anonymous class",
    ),
    "prisma": Conventions(spellings=_model_spellings),
    "python": Conventions(special_methods="__[a-z]+__", inner_docstring=_python_docstring),
    "ruby": Conventions(
        spellings=lambda symbol: (symbol.name.rstrip("=") or symbol.name,),
        name_marks=("?", "!"),
        is_part=lambda symbol: symbol.kind in ("module", "class"),
    ),
}
