"""Edges that are no calls: to values, to interfaces that a type fits, and to fixtures."""

import pytest

from doclea.graph.model import FACT_CONFIDENCE
from tests.graph.resolve.sample import Sample

READS = {
    "a.py": (
        """
        LIMIT = 5
        class Pot:
            def grow(self):
                self.size = 2
            def __init__(self, size):
                def inner(): ...
                self.size = size
            @property
            def full(self):
                return self.size > LIMIT
        def look(pot: Pot, other):
            return pot.full and other.size
        def hide(LIMIT):
            return dict(LIMIT=LIMIT)
        """,
        {("Pot.full", "Pot.size"), ("Pot.full", "LIMIT"), ("look", "Pot"), ("look", "Pot.full")}
        | {("Pot.grow", "Pot.size"), ("Pot.__init__", "Pot.size")},
    ),
    "a.ts": (
        """
        const LIMIT = 5
        class Pot { constructor(public size: number) {} }
        function look(pot: Pot) { return pot.size > LIMIT }
        function hide() { const LIMIT = 1; return { LIMIT } }
        """,
        {("look", "Pot"), ("look", "Pot.size"), ("look", "LIMIT")},
    ),
    "a.js": (
        """
        const $ = 1, size$ = 2, größe = 3, size = 4
        function look() { return [$, size$, `${größe}`] }
        function hide() { return "size" /* size */ + sizes }
        """,
        {("look", "$"), ("look", "size$"), ("look", "größe")},
    ),
    "a.go": (
        """
        package a
        const limit = 5
        type Pot struct { limit int }
        func look(p Pot) bool { return p.limit > limit }
        func build() int { return other.Pot{limit: 1} }
        """,
        {("look", "Pot"), ("look", "Pot.limit"), ("look", "limit")},
    ),
    "A.java": (
        """
        class A {
          static int LIMIT = 5;
          int size;
          boolean full() { return size > A.LIMIT; }
          int hide(int size) { return size; }
        }
        """,
        {("A.full", "A.size"), ("A.full", "A.LIMIT")},
    ),
    "a.rb": (
        """
        class Pot
          LIMIT = 5
          def initialize
            @size = 1
          end
          def full = @size > LIMIT
        end
        """,
        {("Pot.full", "Pot.@size"), ("Pot.full", "Pot.LIMIT"), ("Pot.initialize", "Pot.@size")},
    ),
}


@pytest.mark.parametrize("path", READS)
def test_reads_of_values_are_edges_and_locals_and_labels_are_not(path):
    text, expected = READS[path]
    assert Sample({path: text}).links(path, "references") == {(a, f"{path}:{b}") for a, b in expected}


def test_a_field_that_a_constructor_makes_is_a_member_of_the_class():
    symbols = Sample({"a.py": READS["a.py"][0]}).parsed["a.py"].symbols
    parents = {symbol.key: symbols[symbol.parent].key for symbol in symbols if symbol.parent >= 0}
    assert parents["Pot.size"] == parents["Pot.full"] == "Pot"
    assert parents["Pot.__init__.inner"] == "Pot.__init__"


def test_a_type_that_fits_an_interface_possibly_implements_it():
    sample = Sample({
        "repo.ts": "export interface Repo { find(): void; drop?(): void; tidy?: () => void }\n"
        "export type Door = { open(): void; shut: () => void }",
        "use.ts": "import { Repo } from './repo'\nclass Sql { find() {} }\nclass Half { open() {} }\n"
        "class Named implements Repo { find() {} }\nconst gate = { open() {}, shut() {} }",
    })  # fmt: skip
    edges = sample.resolve("use.ts").edges
    possible = {(edge.source, edge.target) for edge in edges if edge.confidence < FACT_CONFIDENCE}
    assert possible == {("Sql", "Repo"), ("Sql.find", "Repo.find"), ("gate", "Door")} | {
        (f"gate.{name}", f"Door.{name}") for name in ("open", "shut")
    }


def test_a_test_refers_to_the_nearest_fixture_of_each_parameter():
    fixture = "import pytest\n@pytest.fixture(scope='module')\ndef {}(): ...\ndef plain(): ...".format
    sample = Sample({
        "conftest.py": fixture("site") + "\nfrom shared import *",
        "shared.py": fixture("user"),
        "web/conftest.py": "import pytest\n@pytest.fixture\ndef site(site): ...",
        "web/test_a.py": "def test_pay(site, user, plain): ...\ndef helper(site): ...",
    })  # fmt: skip
    assert sample.links("web/test_a.py", "references") == {
        ("test_pay", "web/conftest.py:site"),
        ("test_pay", "shared.py:user"),
    }
    assert sample.links("web/conftest.py", "references") == {("site", "conftest.py:site")}


@pytest.mark.parametrize(
    ("path", "text", "users"),
    [
        ("a.py", "class Pot: ...\ndef fill(pots: list[Pot]): ...", {"fill"}),
        ("a.ts", "type Pot = {}\ninterface Bed { pots: Pot[] }\nfunction hide<Pot>(pot: Pot) {}", {"Bed.pots"}),
        ("a.go", "package a\ntype Pot struct{}\nfunc (p *Pot) Dry() {}\nfunc Make() *Pot { return nil }", {"Make"}),
        ("A.cs", "class Pot {} class Big : Pot {} class Bed { void Add(Pot pot) {} }", {"Bed.Add"}),
        ("a.php", "<?php class Pot {} function fill(?Pot $pot) {}", {"fill"}),
        ("a.rs", "struct Pot;\nimpl Pot { fn dry(&self) {} }\nfn fill(pot: &Pot) {}", {"fill"}),
    ],
)
def test_a_type_is_used_by_what_takes_gives_or_holds_it_and_not_by_its_own_methods(path, text, users):
    links = Sample({path: text}).links(path, "references")
    assert {user for user, used in links if used == f"{path}:Pot"} == users
