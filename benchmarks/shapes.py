"""Texts of any length, in the shapes that make parsers, regular expressions and tokenizers slow."""

from collections.abc import Callable
from itertools import count

Shape = Callable[[int], str]
"""Gives a text of exactly this many characters."""


def repeated(unit: str) -> Shape:
    return lambda size: (unit * (size // len(unit) + 1))[:size]


def numbered(unit: str, opening: str = "") -> Shape:
    """Each `%` of the unit becomes the unit's number and each `@` the next one, so no two are alike."""
    template = unit.replace("{", "{{").replace("}", "}}").replace("%", "{0}").replace("@", "{1}")

    def text(size: int) -> str:
        parts, length = [opening], len(opening)
        for number in count():
            if length >= size:
                break
            parts.append(template.format(number, number + 1))
            length += len(parts[-1])
        return "".join(parts)[:size]

    return text


def nested(opening: str, closing: str) -> Shape:
    def text(size: int) -> str:
        depth = size // len(opening + closing)
        return (opening * depth + closing * depth).ljust(size)

    return text


TEXTS: dict[str, Shape] = {
    "prose": numbered("The refund of order % is rounded down, because the bank asks for it. "),
    "one word": repeated("a"),
    "spaces": repeated(" "),
    "newlines": repeated("\n"),
    "backticks": repeated("`"),
    "brackets": repeated("["),
    "dots": repeated("."),
    "dotted name": repeated("a."),
    "path": repeated("ab/"),
    "Chinese": lambda size: "".join(chr(0x4E00 + at * at % 20_011) for at in range(size)),
    "emoji": repeated("🙂"),
    "identifiers": numbered("refundOrder% total_of_% "),
    "stack frames": numbered('  File "shop/part%.py", line @, in refund\n    at Cart.total(Cart.java:@)\n'),
    "nesting": nested("([{", "}])"),
    "headings": numbered("## Refund %\nIt is rounded.\n"),
    "quoted headings": repeated("> # Refund\nrounded\n"),
    "links": numbered("[refund %](%-order.md) <!-- "),
    "pronouns": repeated("and is it that? "),
    "labels": repeated("\nGOAL -"),
}

DOCUMENTS: dict[str, Shape] = {
    "front matter": lambda size: numbered("key%: [a, b]\n", "---\n")(size - 20) + "\n---\nRefunds round.\n",
    "decision log": numbered("## ADR %: Refunds\n### Status\nSuperseded by ADR @\n### Decision\nRound down.\n"),
    "decision record": numbered("Supersedes [%](%.md), see %. ", "# Refunds\n## Decision\nRound.\n## Status\n"),
}

_ORDER = "class Order:\n    def rounded(self):\n        return self.total()\n"
SOURCES: dict[str, tuple[str, Shape]] = {
    "functions": (
        "py",
        numbered('def refund_%(order):\n    """Round the order down."""\n    return refund_@(order)\n'),
    ),
    "one function": (
        "py",
        numbered("    value_@ = round_down(value_%, the_rate_of_the_day)\n", "def refund(value_0):\n"),
    ),
    "one name": ("py", repeated("def refund(order, rate_of_the_day):\n    return refund(order, rate_of_the_day)\n")),
    "subclasses": (
        "py",
        numbered("class Refund%(Order):\n    def total(self):\n        return self.rounded()\n", _ORDER),
    ),
    "methods": ("java", numbered("  int refund%(int order) { return refund@(order); }\n", "class Refunds {\n")),
    "call chain": ("ts", numbered("  .refundTheOrderNumber%(rateOfTheDay)\n", "const refund = orders\n")),
    "nesting": ("js", nested("function refund(order, rateOfTheDay) {\n", "}\n")),
    "open brackets": ("py", repeated("refund_the_order_of_the_day([\n")),
    "one comment": ("go", numbered("// The refund of order % is rounded down.\n", "package shop\n")),
    "one line": ("js", repeated("refund(order);")),
}
