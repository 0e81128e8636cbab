"""Texts of any length, in the shapes that make parsers, regular expressions and tokenizers slow."""

import json
from collections.abc import Callable
from itertools import count

Shape = Callable[[int], str]
"""Gives a text of exactly this many characters."""


def repeated(unit: str) -> Shape:
    return lambda size: (unit * (size // len(unit) + 1))[:size]


def numbered(unit: str, opening: str = "") -> Shape:
    """Each `%` of the unit becomes the unit's number and each `@` the next one, so no two are alike. `~` gives `@`."""
    template = unit.replace("{", "{{").replace("}", "}}").replace("%", "{0}").replace("@", "{1}").replace("~", "@")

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
    "inheritance": (
        "py",
        numbered(
            "class Refund@(Refund%):\n    def total(self):\n        return self.rounded()\n", "class Refund0: ...\n"
        ),
    ),
    "methods": ("java", numbered("  int refund%(int order) { return refund@(order); }\n", "class Refunds {\n")),
    "call chain": ("ts", numbered("  .refundTheOrderNumber%(rateOfTheDay)\n", "const refund = orders\n")),
    "nesting": ("js", nested("function refund(order, rateOfTheDay) {\n", "}\n")),
    "open brackets": ("py", repeated("refund_the_order_of_the_day([\n")),
    "one comment": ("go", numbered("// The refund of order % is rounded down.\n", "package shop\n")),
    "one line": ("js", repeated("refund(order);")),
}

_VUE = '<script setup>\nimport Row from "./Row.vue"\nfunction refund(order) {}\n</script>\n<template>\n'
_FLASK = "from flask import Flask\napp = Flask(__name__)\n"
# By their paths, since a path says what a file is for.
APPLICATION_FILES: dict[str, Shape] = {
    "big.vue": numbered('<Row v-for="order in orders%" :title="refund(order)" ~click="refund(%)" />\n', _VUE),
    "big.svelte": numbered("{#each orders% as order}\n<p on:click={refund}>{order.total}</p>\n"),
    "big.astro": numbered("{orders%.map((order) => <Row total={refund(order)} />)}\n", "---\nlet refund\n---\n"),
    "big.html": numbered('<a href="/refunds/%">{{ order.refund_total|round }}</a><form action="/orders/@">\n'),
    "big.html.erb": repeated("<% orders.each do |order| %>\n<%= link_to order.total, refund_path(order) %><% end %>\n"),
    "big.blade.php": repeated('@foreach ($orders as $order)\n<x-row :total="$order->refund()" />\n@endforeach\n'),
    "big.razor": repeated('<p @onclick="Refund">@Model.Refund(order)</p>\n'),
    "big.sql": numbered("CREATE TABLE refund% (id int, other int REFERENCES refund@ (id));\nSELECT id FROM refund%;\n"),
    "big.graphql": numbered("type Refund% {\n  total(rounded: Boolean): Refund@\n}\n"),
    "big.prisma": numbered("model Refund% {\n  id Int\n  other Refund@\n}\n"),
    "big.proto": numbered("message Refund% {\n  Refund@ other = 1;\n}\n"),
    "big.tf": numbered('resource "refund" "order%" {\n  other = refund.order@.id\n}\n'),
    "big.dart": numbered("int refund%(int order) {\n  return refund@(order);\n}\n"),
    "big.routes.py": numbered('~app.get("/refunds/%/<id>")\ndef refund_%(id): ...\n', _FLASK),
    "big.requests.ts": numbered("export const refund% = (id) => fetch(`/api/refunds/%/${id}`);\n"),
    "big.secrets.py": numbered('PASSWORD_% = "q7Lm2Xv9Rt4Bz8Kc%"\n'),
    "big.ipynb": lambda size: json.dumps(
        {
            "cells": [
                {"cell_type": "code", "source": [f"total{at:06} = refund(order, rate)"]} for at in range(size // 64)
            ]
        }
    ),
    "locales/en.json": lambda size: json.dumps(
        {f"refund{at:06}": "Round it down." for at in range(size // 36)}, indent=0
    ),
    "AGENTS.md": numbered("## Refund %\n- Always round `refund_%` down in `shop/orders.py`.\n"),
}

_PATCHED = "--- a/shop/orders.py\n+++ b/shop/orders.py\n"
PATCHES: dict[str, Shape] = {
    "files": numbered("--- a/shop/part%.py\n+++ b/shop/part%.py\n~~ -1 +1 ~~\n-refund(%)\n+refund(@)\n"),
    "hunks": numbered("~~ -% +% ~~\n-def refund(order):\n+def refund%(order):\n", _PATCHED),
    "lines": numbered("+def refund%(order): ...\n", f"{_PATCHED}@@ -1 +1 @@\n-def refund(order):\n"),
}
