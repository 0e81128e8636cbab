"""Several projects on one server, asked as one."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from doclea import Project
from doclea.budget.tokens import count_tokens
from doclea.cli.app import app
from doclea.group import ProjectGroup
from tests.conftest import Repo
from tests.tools.calling import calling

API = '''from fastapi import FastAPI
from pricing import net_price

app = FastAPI()


def load_order(number):
    """Fetch one order with its price."""
    return net_price(number)


@app.get("/api/orders/{number}")
def read_order(number: int):
    return load_order(number)
'''
PRICING = "def net_price(gross):\n    return gross * 0.8\n"
PROJECTS = {
    "api": {"main.py": API, "util.py": "def helper():\n    return 1\n"},
    "web": {
        "package.json": '{"name": "web"}',
        "src/orders.ts": "export async function fetchOrder(id: number) {\n  return fetch(`/api/orders/${id}`);\n}\n",
        "src/page.ts": 'import { fetchOrder } from "./orders";\nimport { badge } from "@acme/kit";\n'
        "export function showOrder() {\n  return badge(fetchOrder(1));\n}\n",
        "src/other.ts": 'export function elsewhere() {\n  return fetch("https://example.com/api/orders/1");\n}\n',
    },
    "libs": {
        "src/pricing/__init__.py": PRICING,
        "util.py": "def helper():\n    return 2\n",
        "package.json": '{"name": "@acme/kit", "main": "index.ts"}',
        "index.ts": "export function badge(text: unknown) {\n  return text;\n}\n",
        "go.mod": "module example.com/acme/kit\n",
        "money/round.go": "package money\n\nfunc RoundCents(x int) int { return x }\n",
        "java/Mailer.java": "package com.acme.mail;\n\npublic class Mailer {\n  public void deliver() {}\n}\n",
    },
    "moon": {
        "orbit.py": 'def lunar_period():\n    """Days that the moon takes to circle the earth."""\n    return 28\n',
        "go.mod": "module example.com/moon\n",
        "main.go": 'package main\n\nimport "example.com/acme/kit/money"\n\nfunc launch() { money.RoundCents(1) }\n',
        "Alarm.java": "import com.acme.mail.Mailer;\n\nclass Alarm {\n  void ring(Mailer m) { m.deliver(); }\n}\n",
    },
}


@pytest.fixture(scope="module")
def repos(tmp_path_factory, _private_folders):
    base = tmp_path_factory.mktemp("projects").resolve()
    repos = {name: Repo(base / name).write(files) for name, files in PROJECTS.items()}
    for repo in repos.values():
        repo.commit("Start")
    return repos


@pytest.fixture(scope="module")
def call(repos):
    with calling(*(repo.root for repo in repos.values())) as caller:
        yield caller


@pytest.mark.parametrize("project", ["*", ["moon", "api"], '["api", "moon"]', "api, moon"])
def test_one_ranking_names_each_sections_project_and_gives_an_irrelevant_one_no_room(call, project):
    text, block = call(
        "doclea_context", query="how long does the moon take to circle?", project=project, includeEvidence=True
    )
    assert "### Code: [moon] lunar_period" in text
    assert {entry["project"] for entry in json.loads(block)["evidence"] if entry["included"]} == {"moon"}


@pytest.mark.parametrize("budget", [100, 180, 4000])
def test_one_budget_holds_for_all(call, budget):
    [text] = call("doclea_context", query="helper", project="*", tokenBudget=budget)
    assert count_tokens(text) <= budget
    assert budget < 4000 or all(part in text for part in ("[api] helper", "[libs] helper", "return 1", "return 2"))


@pytest.mark.parametrize(
    ("symbol", "project", "caller"),
    [
        ("read_order", "api", "`fetchOrder` web/src/orders.ts:2"),
        ("GET /api/orders/7", "*", "`fetchOrder` web/src/orders.ts:2"),
        ("net_price", "libs", "`load_order` api/main.py:9"),
        ("badge", "*", "`showOrder` web/src/page.ts:4"),
        ("RoundCents", "libs", "`launch` moon/main.go:5"),
        ("Mailer.deliver", "libs", "`Alarm.ring` moon/Alarm.java:4"),
    ],
)
def test_callers_cross_by_requests_and_imports(call, symbol, project, caller):
    [text] = call("doclea_code", symbol=symbol, relation="callers", project=project)
    assert f"\n- {caller}" in text and "`elsewhere`" not in text


def test_impact_and_questions_cross_too_and_namesakes_stay_apart(call):
    assert "showOrder" in call("doclea_code", symbol="net_price", relation="impact", project="libs")[0]
    assert "web/src/orders.ts" in call("doclea_context", query="who calls read_order?", project="api")[0]
    assert "api/util.py:1" in call("doclea_code", symbol="helper", relation="callers", project="api")[0]
    assert "ambiguous" in call("doclea_code", symbol="helper", project="*")[0]


def test_an_answer_says_so_while_a_project_that_may_hold_callers_is_not_indexed(repos, monkeypatch):
    with Project.open(repos["api"].root) as api, Project.open(repos["moon"].root) as moon:
        unfinished = replace(moon.snapshot(vectors=False), pending_files=3)
        monkeypatch.setattr(moon, "snapshot", lambda **_: unfinished)
        group = ProjectGroup({"api": api, "moon": moon}, ["api"])
        callers, asked = group.code("read_order", relation="callers"), group.context("who calls read_order?").text
        assert all("3 files pending" in text for text in (callers, asked, group.changes("HEAD").text))


def test_a_rule_comes_with_its_projects_code(call):
    rule = call.json(
        "doclea_store", content="Never cache this.", type="pattern", symbols=["lunar_period"], project="moon"
    )
    assert "Never cache this" in call("doclea_context", query="how long does the moon take to circle?", project="*")[0]
    call("doclea_delete", id=rule["id"], project="moon")


def test_a_briefing_is_on_each_project(call):
    asked = {"query": "what should I know before I start?", "project": "*"}
    [text] = call("doclea_context", **asked, tokenBudget=600)
    assert all(f"# Briefing on {name}" in text for name in PROJECTS) and count_tokens(text) <= 600
    assert "name fewer" in call("doclea_context", fails=True, **asked, tokenBudget=200)[0]


def test_a_search_names_projects_and_a_write_takes_one(call):
    stored = call.json("doclea_store", content="Prices are kept in cents.", project="libs")
    found = call.json("doclea_search", query="prices in cents", project="*")["results"][0]
    assert (found["id"], found["project"]) == (stored["id"], "libs")
    assert call.json("doclea_search", id=stored["id"], project="*")["project"] == "libs"
    assert "one project" in call("doclea_delete", fails=True, id=stored["id"], project="*")[0]
    call("doclea_delete", id=stored["id"], project=["libs"])
    assert "api, web, libs, moon" in call("doclea_context", fails=True, query="x", project=["api", "mars"])[0]


def test_a_change_names_what_it_reaches_and_breaks_in_other_projects(call, repos):
    try:
        repos["api"].write({"main.py": API.replace("net_price(number)", "net_price(number) + 1")})
        [text] = call("doclea_changes", project="api")
        assert "- web/src/orders.ts:2 `fetchOrder` requests `GET /api/orders/{number}`" in text and "Broken" not in text
        assert call("doclea_context", query="what did I change?", project="api") == [text]
        assert "# [api]" in call("doclea_context", query="what did I change?", project="*")[0]
        diff = repos["api"].git("diff")
        assert "only the project" in call("doclea_context", fails=True, query=diff, project=["api", "web"])[0]
        repos["api"].write({"main.py": API.replace("/orders/", "/purchases/")})
        repos["libs"].write({"src/pricing/__init__.py": PRICING.replace("net_price", "price_before_tax")})
        options = [word for repo in repos.values() for word in ("--project", str(repo.root))]
        result = CliRunner().invoke(app, ["changes", "--json", "--fail-on", "broken", *options], catch_exceptions=False)
        broken = {(each["path"], each["line"]) for each in json.loads(result.stdout)["dependents"] if each["broken"]}
        assert (result.exit_code, broken) == (3, {("web/src/orders.ts", 2), ("api/main.py", 2), ("api/main.py", 9)})
    finally:
        for repo in repos.values():
            repo.git("checkout", "--", ".")
