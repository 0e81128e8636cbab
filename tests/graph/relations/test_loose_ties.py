"""Ties that no resolved call shows: interfaces that are met by shape, wrappers, keys, fixtures and titles."""

import re

from doclea.graph.relations.questions import answer_question
from doclea.query import read_query
from tests.graph.relations.test_description import told


def listed(text, heading):
    return re.findall(r"^- [\w ]*`([\w.]+)`", text.partition(f"## {heading}")[2].partition("\n\n")[0], re.M)


def test_a_literal_with_methods_implements_the_type_that_is_written_for_it(reported):
    project = reported({"a.ts": """
        interface Repo { find(id: string): string; name?: string }
        const typed: Repo = { find(id) { return id } }
        const checked = { find: (id: string) => id } satisfies Repo
        function made(): Repo { return { find(id) { return id } } }
        const data: Partial<Repo> = { name: 'x' }
        function use(repo: Repo) { return repo.find('1') }
    """})  # fmt: skip
    text = told(project, "Repo", "implementations")
    assert sorted(listed(text, "Implementations")) == ["checked", "made", "typed"]
    assert "Possibl" not in text
    assert listed(told(project, "typed.find", "callers"), "Callers") == ["use"]


def test_a_type_that_only_fits_an_interface_is_a_possibility(reported):
    project = reported({"a.py": """
from typing import Protocol
class Repo(Protocol):
    def get(self): ...
    def put(self): ...
class Sql:
    def get(self): return 1
    def put(self): return 2
class Half:
    def get(self): return 3
class Base:
    def get(self): ...
def pay(repo: Repo, other: Base):
    repo.get()
def look(other: Base):
    other.get()
"""})  # fmt: skip
    assert listed(told(project, "Repo", "implementations"), "Possible implementations") == ["Sql"]
    assert listed(told(project, "Repo.get", "implementations"), "Possible implementations") == ["Sql.get"]
    assert listed(told(project, "Sql.get", "callers"), "Possible callers") == ["pay"]
    assert "Possibl" not in told(project, "Half.get", "callers") + told(project, "Base", "implementations")


def test_wrapped_lazy_and_nested_functions_keep_their_names_and_users(reported):
    project = reported({
        "price.tsx": "import { memo } from 'react'\nfunction Price() { return <b /> }\nexport default memo(Price)",
        "page.tsx": "export default function Page() { return <b /> }",
        "app.tsx": """
            import { lazy, useCallback } from 'react'
            import Price from './price'
            const Lazy = lazy(() => import('./page'))
            const api = { admin: { purge() {} } }
            export function App() {
              const save = useCallback(() => { api.admin.purge() }, [])
              return <Price onClick={() => save()} />
            }
        """,
    })  # fmt: skip
    assert listed(told(project, "Price", "callers"), "Callers") == ["App"]
    assert listed(told(project, "save", "callers"), "Callers") == ["App"]
    assert listed(told(project, "api.admin.purge", "callers"), "Callers") == ["App.save"]
    assert listed(told(project, "Page", "callers"), "Other uses") == ["Lazy"]


def test_a_field_is_found_as_a_keyword_a_key_and_where_it_is_unpacked(reported):
    project = reported({
        "a.py": "class Cfg:\n    retries: int\ndef make():\n    return Cfg(retries=3)\ndef no(retries): retries.x",
        "a.go": "package a\ntype Log struct {\n Skip bool\n}\nfunc New() Log {\n return Log{Skip: true}\n}",
        "a.ts": "interface Props { label: string }\nfunction show({ label }: Props) {}",
    })  # fmt: skip
    for field, user in (("retries", "make"), ("Skip", "New"), ("label", "show")):
        assert listed(told(project, field, "callers"), "Possible uses") == [user]


def test_a_caller_of_the_function_around_a_closure_is_no_direct_dependent(reported):
    project = reported({"a.js": "function make() {\n function a() {}\n}\nfunction use() { make() }"})
    text = told(project, "make.a", "impact")
    assert "0 direct dependents and 1 further" in text
    assert "`use` (2 steps, through `make`)" in text


def test_tests_are_found_by_name_through_fixtures_and_shown_by_title(reported):
    project = reported({
        "urls.py": "def check_url(): ...",
        "tests/conftest.py": "import pytest\nfrom urls import check_url\n@pytest.fixture\ndef site():\n    check_url()"
        "\n@pytest.fixture\ndef shop(site): ...",
        "tests/test_a.py": "def test_check_url_twice(): ...\ndef test_pay(shop): ...\ndef test_url(): site = 1",
        "other/test_b.py": "def test_far(site): ...",
        "sum.js": "export function addUp() {}",
        "sum.test.js": "import { addUp } from './sum'\ndescribe('sums', () => {\n  it('is empty', () => {})\n"
        "  it('adds', () => {\n    addUp()\n  })\n  addUp()\n})",
    })  # fmt: skip
    answer = answer_question(project, read_query("which tests cover check_url"))
    assert re.findall(r"Possibly `(\w+)`", "\n".join(answer.lines)) == ["test_check_url_twice"]
    assert "- tests/test_a.py: `test_pay` (3 steps, through `shop`)" in answer.lines
    assert project.graph.node(answer.related[0]).label == "test_check_url_twice"
    assert "- sum.test.js: test `adds`, test `sums` (direct)" in told(project, "addUp", "impact")


def test_importing_a_package_does_not_import_its_tests(reported):
    project = reported({
        "go.mod": "module shop",
        "conv/conv.go": "package conv\nfunc Text() {}",
        "conv/conv_test.go": "package conv\nfunc TestText() {}",
        "main.go": 'package main\nimport "shop/conv"\nfunc main() { conv.Text() }',
    })  # fmt: skip
    imported = project.graph.outgoing(project.graph.nodes_in("main.go").start, ["imports"])
    assert [project.graph.node(link.other).path for link in imported] == ["conv/conv.go"]
