# ruff: noqa: E501
"""No text crashes or stalls parsing, resolving or fingerprinting, and all that they give lies inside the file."""

import random

import pytest

from doclea.graph.anchors.tokens import canonical_tokens
from doclea.graph.extract import parse
from doclea.graph.languages import language_of
from tests.graph.languages.specimens import SPECIMENS
from tests.graph.resolve.random_projects import PROJECTS, edited
from tests.graph.resolve.sample import Sample, check_calls

DEEP = 5000
TYPED = ["", *"()[]{}<>.,;:!@#\\'\"`\n\0é", "::", "${", "/*", '"""', "\n#if A\n", "\n#else\n", "A_B ", " end "]


def resolve_all(files):
    sample = Sample(files)
    for path, parsed in sample.parsed.items():
        text, keys = sample.texts[path], [symbol.key for symbol in parsed.symbols]
        lines = range(1, text.count("\n") + 2)
        assert len(set(keys)) == len(keys)
        for index, symbol in enumerate(parsed.symbols):
            assert 1 <= symbol.start_line <= symbol.name_line <= symbol.end_line <= lines[-1]
            assert symbol.parent < index
        resolution = sample.resolve(path)
        assert all(
            each.source in ("", *keys) and each.line in lines for each in resolution.edges + resolution.open_calls
        )
        assert all(canonical_tokens(text, language_of(path), "good"))
    return sample


def names_in(path, text):
    return [symbol.name for symbol in resolve_all({path: text}).parsed[path].symbols]


@pytest.mark.parametrize("path", SPECIMENS)
@pytest.mark.parametrize(
    "tail",
    [
        "x = " + "[" * DEEP,
        "x = " + "f(" * DEEP + ")" * DEEP,
        "x = a" + ".b()" * 500,
        "def broken(:\n func ( { class \0 \ud800",
    ],
    ids=["unclosed", "calls", "chain", "broken"],
)
def test_good_symbols_survive(path, tail):
    assert "good" in names_in(path, SPECIMENS[path] + tail)


@pytest.mark.parametrize(
    ("path", "opening", "method", "closing"),
    [
        ("a.py", "class A:\n", "  def NAME(self):\n    work(1)\nTYPED    return 2\n\n", ""),
        ("a.rb", "class A\n", "  def NAME\n    work(1)\nTYPED    2\n  end\n\n", "end\n"),
        ("a.ex", "defmodule A do\n", "  def NAME(a) do\n    work(1)\nTYPED    2\n  end\n\n", "end\n"),
        ("a.go", "package a\ntype A int\n", "func (a A) NAME() {\n    work(1)\nTYPED    return\n}\n\n", ""),
        ("a.ts", "class A {\n", "  NAME() {\n    work(1);\nTYPED    return 2;\n  }\n\n", "}\n"),
        ("a.rs", "struct A;\nimpl A {\n", "  fn NAME() {\n    work(1);\nTYPED    2\n  }\n\n", "}\n"),
    ],
)
@pytest.mark.parametrize("typed", ["total = work(", "work([1, {", 'work("half', "if ready do"])
def test_a_half_typed_line_costs_no_symbol(path, opening, method, closing, typed):
    def symbols(line):
        methods = [method.replace("NAME", name) for name in ("one", "two", "three", "four")]
        text = (opening + "".join(methods) + closing).replace("TYPED", "\n", 1).replace("TYPED", f"{line}\n", 1)
        found = parse(path, text.replace("TYPED", "")).symbols
        return [(symbol.qualified_name, symbol.start_line, symbol.end_line) for symbol in found]

    assert symbols(f"    {typed}") == symbols("")


@pytest.mark.parametrize("typed", ["def bad(\n    x = (", "def bad(a,\n        b", "ROWS = [\n    (1, 2),\n    (3,"])
def test_half_typed_arguments_over_several_lines_cost_no_symbol(typed):
    text = f"def before():\n    pass\n\n{typed}\n\ndef after():\n    pass\n\nclass Later:\n    def m(self): pass\n"
    assert [symbol.qualified_name for symbol in parse("a.py", text).symbols] == ["before", "after", "Later", "Later.m"]


@pytest.mark.parametrize("path", SPECIMENS)
def test_a_file_may_end_anywhere(path):
    text = SPECIMENS[path]
    for end in range(0, len(text), 3):
        resolve_all({path: text[:end]})


@pytest.mark.parametrize(
    "tail",
    [
        "val x\n@a",
        "{ab()\n1\n        ] abcdabcdabcd val abcdefgabcdefgabcdefg = abcdabcd\noverride fun abcdabcdabcd(abcdef: A<B>) {\n"
        "  abcdefgabcdefgabcdefg.abcd()\nabcdeabcde.abcdef { abcdefg = it }\n        }\n})\n"
        '                if (!abcabc.abcdef(1, abcdef.ababab)) {\n    throw A("abcd")\n  }\n'
        '    if (!abab.ababab(1, abcdeabcde.abcdefgh)) {\n    throw A("ab")\n    }\n'
        '    if (!abcdeabcdeabcde.abab(1, aaa.a)) {\n  throw A("abcabcabc")\n}\n}\n',
    ],
    ids=["scanner", "recovery"],
)
def test_text_on_which_a_grammar_alone_would_never_return(tail):
    assert "good" in names_in("a.kt", "fun good() = 1\n" + tail)


def test_long_chains_of_names_end():
    count = 1500
    resolve_all({
        "locals.py": "def f(x0):\n" + "".join(f"    x{n + 1} = x{n}.a(x{n}) or x{n}.b\n" for n in range(count)) + f"    return x{count}",
        "globals.py": "".join(f"x{n + 1} = x{n}{'.a' * 60}\n" for n in range(300)) + "x300()",
        "results.ts": "".join(f"function f{n + 1}() {{ return f{n}(){'.a()' * 40}; }}\n" for n in range(60)),
        "types.ts": "interface A<T> extends A<A<T>> { a: A<[T, T]> }\ntype B<T> = B<T[]> | B<[T]>;\nlet a: A<1>, b: B<1>; b.f(); a" + ".a" * 40 + "()",
    })  # fmt: skip


def test_a_member_is_found_up_to_32_generations_back_and_beyond_them_its_call_stays_open():
    chain = "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(200))
    calls = "C31().f()  # => C31 C0.f\nC32().f()  # => C32 C0.f\nC33().f()  # => C33 ?f\nC200().f()  # => C200 ?f\n"
    check_calls({"a.py": f"class C0:\n    def f(self): ...\n{chain}{calls}"})


@pytest.mark.parametrize("path", SPECIMENS)
def test_mistyped_files(path):
    rng, language = random.Random(path), language_of(path)
    for _ in range(40):
        text = SPECIMENS[path] + (edited(rng, language, path) if language in PROJECTS else SPECIMENS[path])
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(text))
            text = text[:start] + rng.choice(TYPED) + text[start + rng.randint(0, 9) :]
        resolve_all({path: text})
    assert parse(path, text) == parse(path, text)


@pytest.mark.parametrize("name", ["tsconfig.json", "package.json", "go.mod", "Cargo.toml"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "[" * DEEP,
        "/*" * DEEP,
        '{"name": 1, "extends": "./tsconfig", "exports": [], "compilerOptions": {"paths": 2}}',
        "name = [",
    ],
    ids=["empty", "deep", "comments", "types", "unclosed"],
)
def test_broken_configuration(name, text):
    sample = resolve_all({name: text, "a.ts": "import { f } from 'lib'; f()"})
    assert sample.parsed[name].symbols == []
    assert sample.resolve("a.ts").packages == ["lib"]
