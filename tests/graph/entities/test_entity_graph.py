import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest

from doclea.files.tree import FileTree
from doclea.graph.entities import EntityGraph, Scope, build_entities, find_insights, linked_records
from doclea.graph.entities.commands import commands
from doclea.graph.relations import find_symbols
from doclea.graph.store.code_graph import CodeGraph
from doclea.memory.record import RELEVANCE_FLOOR, Record
from doclea.query import read_query

BROAD = "what are the main parts of this project?"
FILES = {
    "shop/auth/__init__.py": '"""Who a customer is, and what they may do."""\n',
    "shop/auth/tokens.py": "import jwt\n\ndef sign_token(user):\n    return jwt.encode(user)\n",
    "shop/auth/login.py": "from shop.auth.tokens import sign_token\n\ndef log_in(user):\n    return sign_token(user)\n",
    "shop/billing/__init__.py": '"""Invoices and their payment."""\n',
    "shop/billing/tax.py": "def add_tax(net):\n    return net * 1.2\n",
    "shop/billing/invoices.py": (
        "from shop.auth.tokens import sign_token\nfrom shop.billing.tax import add_tax\n\n"
        "def send_invoice(user):\n    return sign_token(user), add_tax(1)\n"
    ),
    "tests/test_tokens.py": "from shop.auth.tokens import sign_token\n\ndef test_signing():\n    sign_token(1)\n",
    "examples/demo.py": "from shop.auth.login import log_in\n\ndef demo():\n    log_in(1)\n",
}
DECISION = Record(
    "short", title="Keep tokens short-lived", content="sign_token uses `jwt`.", type="decision", tags=("auth",)
)
RECORDS = {"short": DECISION}


def text(insights):
    return "\n".join(line for insight in insights for line in (insight.title, *insight.lines))


def hits(graph, *names):
    return [(graph.node(find_symbols(graph, name)[0]), 0.9) for name in names]


def scope_of(code, records, entities=None):
    return Scope(entities or EntityGraph.from_bytes(build_entities(code[0], records).to_bytes()), *code, records)


def ask(scope, question, *names, records=()):
    query = read_query(question, own_names=scope.entities.own_names)
    return find_insights(scope, query, hits(scope.graph, *names), records)


@pytest.fixture
def code(scanned):
    return scanned(FILES)


@pytest.fixture
def scope(code):
    return scope_of(code, RECORDS)


def test_an_overview_tells_what_it_is_where_it_starts_its_parts_and_its_tests_last(scanned):
    app = {
        "shop/cli.py": "from shop.billing.invoices import send_invoice\n\ndef main():\n    send_invoice(1)\n",
        "tools/tidy.py": "def main():\n    pass\n",
        "web/Cart.vue": "<script setup>\nimport { ref } from 'vue'\nconst items = ref([])\n</script>\n",
        "web/Till.vue": "<script setup>\nimport Cart from './Cart.vue'\n</script>\n<template><Cart/></template>\n",
        "web/package.json": '{"packageManager": "pnpm@9", '
        '"scripts": {"dev": "vite", "build": "vite build", "build:dev": ""}}',
        "Makefile": "PORT := 80\ntest: shop\n\tpytest\nclean-test:\n\trm -r out\n",
        "pyproject.toml": '[project.scripts]\nshop = "shop.cli:main"\n',
    }
    readme = Record("r", "docs", path="README.md", content="Bazaar is a till for small stores.")
    scope = scope_of(scanned(FILES | app), RECORDS | {"r": readme})
    reports = {insight.title: insight.lines for insight in ask(scope, BROAD)}
    assert reports["The project"][:2] == [
        "Bazaar is a till for small stores.",
        "Entry points: the command `shop` (`shop.cli:main`), shop/cli.py.",
    ]
    assert reports["How to build and test it"] == [
        "Run: `pnpm run dev` in web/.",
        "Build: `pnpm run build` in web/, `pnpm run build:dev` in web/.",
        "Test: `make test`.",
    ]
    assert reports["Part: shop/auth/"][0] == "Who a customer is, and what they may do."
    assert 'Decisions: "Keep tokens short-lived" (decision).' in reports["Part: shop/auth/"]
    assert "Uses shop/auth/." in reports["Part: shop/billing/"]
    assert "Third-party: `vue`." in reports["Part: web/"]
    assert list(reports.items())[-1] == ("Tests", ["1 file: 1 in tests/."])
    assert "demo" not in str(reports)
    assert ask(scope, "give me an overview of bazaar") == ask(scope, BROAD)
    assert ask(scope, f"{BROAD[:-1]} and how do I run the tests?") == ask(scope, BROAD)
    assert [insight.title for insight in ask(scope, "how do I run the tests?")] == ["How to build and test it"]


def test_an_overview_of_a_monorepo_tells_packages_tables_and_requests_apart(scanned, code_index, repo):
    pages = {f"web/pages/api/{name}.ts": "export default function handler() {}\n" for name in "abcd"}
    libraries = {
        f"packages/{name}/{file}": text
        for name in ("hooks", "types")
        for file, text in {"package.json": "{}", "a.ts": "export const a = 1;\n", "b.ts": "export {};\n"}.items()
    }
    app = {
        "packages/hooks/b.ts": "export function Main() { return fetch('/api/a'); }\n",
        "web/next.config.js": "module.exports = {};\n",
        "web/schema.prisma": "model Pot {\n  bed Bed\n}\nmodel Bed {\n  id Int\n}\n",
    }
    readme = Record("r", "docs", path="README.md", content="**Plot is a planner.**", headings=("We are building it",))
    scope = scope_of(scanned(pages | libraries | app), {"r": readme})
    scope = replace(scope, texts=code_index.words.at(FileTree(repo.root).poll()))
    reports = {insight.title: insight.lines for insight in ask(scope, BROAD)}
    assert reports["The project"] == [
        "Plot is a planner.",
        "Entry points: web/next.config.js.",
        "4 routes, declared by the files in web/pages/api/.",
        "2 tables in web/schema.prisma: `Bed`, `Pot`.",
    ]
    assert reports["Part: packages/hooks/"][-1].startswith("Requests the routes of web/")
    assert "How to build and test it" not in reports


def test_no_community_is_one_file(scanned):
    code = scanned(
        FILES | {"jobs/nightly.py": "def run():\n    pass\n", "shop/mail/send.py": "def send():\n    pass\n"}
    )
    entities = scope_of(code, {}).entities
    sizes = Counter(id for file in code[0].files for id in entities.community_ids([file.path]))
    assert len(sizes) > 1 and min(sizes.values()) > 1


def test_a_manifest_implies_the_commands_that_no_task_gives_and_a_broken_one_gives_none(scanned):
    files = {"go.mod": "module a\n", "main.go": "package main\n", "justfile": "test *args:\n", "package.json": "[{"}
    assert commands(*scanned(files), ()) == ["Build: `go build ./...`.", "Test: `just test`."]


def test_code_with_a_decision_gets_its_surroundings(scope):
    (around,) = ask(scope, "how are tokens signed?", "sign_token")
    assert around.lines == [
        '`sign_token` is mentioned in "Keep tokens short-lived" (decision).',
        "`sign_token` is tested in tests/test_tokens.py.",
        "The file is used by auth/login.py, billing/invoices.py in shop/.",
    ]
    assert (around.memory_ids, len(around.community_ids)) == (["short"], 1)
    assert RELEVANCE_FLOOR < around.relevance <= 0.6


def test_a_narrow_question_gets_no_insight_that_adds_nothing(code, scope):
    assert ask(scope, "how is tax added?", "add_tax") == []
    assert ask(scope_of(code, {}), "how are tokens signed?", "sign_token", "test_signing") == []


def test_a_document_is_cited_beside_the_name_that_it_mentions_and_a_commit_never(code):
    records = {
        "c": Record("c", collection="commits", title="Tidy up", content="Tidy `sign_token`.", commit="a" * 40),
        "d": Record("d", collection="docs", path="api.md", title="Signing", content="Call `sign_token`."),
        "old": replace(DECISION, id="old", status="superseded", superseded_by=("long",)),
    }
    assert '`sign_token` is mentioned in "Signing" (api.md).' in text(
        ask(scope_of(code, records), "sign_token", "sign_token")
    )


def test_a_dependency_is_described_only_when_it_is_meant(scope):
    for question in ("where do we use jwt?", "jwt", "who imports jwt"):
        (insight,) = ask(scope, question)
        assert (insight.lines[0], insight.memory_ids) == ("Imported by 1 module: shop/auth/tokens.py.", ["short"])
    assert ask(scope, "did the jwt agency win an auth award for bread?") == []


def test_a_decision_is_found_through_the_package_that_the_code_imports(scanned):
    code = scanned(FILES | {"shop/tasks.py": "import huey\n\ndef run_background_job():\n    huey.task()\n"})
    built = build_entities(code[0], RECORDS)
    newer = RECORDS | {"h": Record("h", title="Keep Huey tasks idempotent", content="They retry.", type="decision")}
    scope, found = scope_of(code, newer, built), hits(code[0], "run_background_job")
    ((record, relevance, why),) = linked_records(
        scope, read_query("What have we decided about background jobs?"), found
    )
    assert (record.id, why) == ("h", "it mentions huey, which shop/tasks.py imports")
    assert relevance > 2 * RELEVANCE_FLOOR
    assert not list(linked_records(scope, read_query("where are background jobs defined?"), found))


def test_nothing_that_is_gone_is_named(scanned, scope):
    gone = dict.fromkeys(name for name in FILES if "billing" in name)
    code = scanned(gone | {"shop/auth/tokens.py": "def mint(user):\n    return user\n"})
    retitled = {"short": replace(DECISION, title="Mint freely", content="`mint` is enough.")}
    for records in ({}, retitled):
        later = scope_of(code, records, scope.entities)
        said = text([*ask(later, BROAD), *ask(later, "jwt auth", "mint", records=[("short", 0.9)])])
        assert "login.py" in said
        assert [word for word in ("billing", "invoice", "sign_token", "jwt", "short-lived") if word in said] == []
    assert "Mint freely" in said


def test_a_build_repeats_exactly_and_a_small_edit_moves_nothing(scanned, scope):
    def modules(built):
        return {view.id: set(view.named("module")) for view in built.overview().communities}

    assert build_entities(scope.graph, RECORDS).to_bytes() == scope.entities.to_bytes()
    edit = "from shop.auth.login import log_in\n\ndef add_tax(net):\n    return log_in(net)\n"
    assert modules(build_entities(scanned({"shop/billing/tax.py": edit})[0], {})) == modules(scope.entities)


def test_communities_are_linked_by_use_and_licences_form_none(code):
    terms = "Redistributions in binary form must reproduce the above copyright notice."
    licences = {path: Record(path, "docs", path=path, content=terms) for path in ("LICENSE", "docs/legal.md", "a.md")}
    overview = build_entities(code[0], RECORDS | licences).overview()
    titles = {view.id: view.title for view in overview.communities}
    assert [(titles[link.source], titles[link.target]) for link in overview.links] == [("shop/billing/", "shop/auth/")]
    assert len(titles) == 2


def test_a_project_without_code_has_themes():
    notes = {
        "a": ("Deploy on Fridays never", "The release train leaves on Monday."),
        "b": ("Freeze in December", "No release train runs then."),
        "c": ("Answer within a day", "The support rota says who."),
        "d": ("Swap shifts freely", "Edit the support rota yourself."),
    }
    scope = scope_of(
        (CodeGraph(), lambda _: None), {id: Record(id, title=a, content=b) for id, (a, b) in notes.items()}
    )
    themes = {each.title: set(each.memory_ids) for each in ask(scope, BROAD)}
    assert themes == {"Theme: release train": {"a", "b"}, "Theme: support rota": {"c", "d"}}
    assert "Freeze in December" in text(ask(scope, "when does the release train leave?", records=[("a", 0.8)]))


def test_insights_need_no_finished_build(code):
    scope = scope_of(code, RECORDS, EntityGraph())
    assert "Part: shop/auth/" in text(ask(scope, BROAD))
    assert "short-lived" in text(ask(scope, "signing", "sign_token"))
    assert build_entities(CodeGraph(), {}).entity_count == 0


def test_loading_needs_none_of_the_libraries_that_build():
    check = (
        "import sys, doclea.graph.entities; sys.exit('networkx' in sys.modules or 'graspologic_native' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check], stdin=subprocess.DEVNULL).returncode == 0
