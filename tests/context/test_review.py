import json
import subprocess
import sys

import pytest

from doclea import Project
from doclea.budget.tokens import count_tokens
from tests.conftest import Repo

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "x9Y8z7"
SUMS = """\
def {name}(prices):
    net = sum(price for price in prices if price)
    return round(net, 2)


def tax(net):
{guard}    return net * {rate}


def fee():
    return 1
"""
GUARD = f"    assert net < 1e9, '{TOKEN}'\n"
FILES = {
    "shop/sums.py": SUMS.format(name="add_up", guard="", rate=0.2),
    "shop/web.py": "from flask import Flask\nfrom shop.sums import add_up, tax\napp = Flask(__name__)\n\n"
    "@app.get('/bills/<id>')\ndef bill(id):\n    return tax(add_up([1]))\n",
    "tests/test_http.py": "def test_bill(client):\n    client.get('/bills/7')\n",
    "tests/test_other.py": "def test_other(): ...\n",
    "rates.yml": "vat: 1\n",
    "docs/adr/0001-round.md": "# 1. Round once\n\nStatus: accepted\n\n## Decision\n\nOnly `add_up` rounds.\n",
}


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """A project whose uncommitted change renames `add_up`, edits `tax` and takes out a guard."""
    repo = Repo(tmp_path_factory.mktemp("review").resolve())
    repo.write(FILES).commit("Start")
    repo.write({"shop/sums.py": SUMS.format(name="add_up", guard=GUARD, rate=0.2), "rates.yml": "vat: 2\n"})
    repo.commit("Refuse huge sums, because the ledger overflows")
    with Project.open(repo.root) as project:
        project.store("We tax the net sum.", title="Tax the net", symbols=["tax"], type="decision")
        project.store("The fee is flat.", title="Flat fee", symbols=["fee"])
        repo.commit("Remember")
        repo.write({"shop/sums.py": SUMS.format(name="total", guard="", rate=0.25)})
        yield repo, project


def test_one_answer_has_the_breaks_tests_companions_and_decisions(reviewed):
    review = reviewed[1].changes()
    assert [(each.name, each.status) for each in review.symbols] == [("total", "renamed"), ("tax", "changed")]
    assert [(each.path, each.line) for each in review.dependents if each.broken] == [
        ("shop/web.py", 2),
        ("shop/web.py", 7),
    ]
    assert review.tests[0].path == "tests/test_http.py"
    assert "`test_bill` requests `GET /bills/{id}`, which leads to `tax`" in review.tests[0].reason
    assert "- rates.yml: changed with `sums.py` in 2 of 2 commits" in review.text
    assert [(each.title.partition(",")[0][-11:], each.stale) for each in review.memories] == [
        ("Tax the net", True),
        (" Round once", False),
        ("e huge sums", False),
    ]
    assert (review.broken, review.stale) == (2, 1)


def test_a_past_commit_says_its_version_and_no_budget_is_exceeded(reviewed):
    text = reviewed[1].changes("HEAD~").text
    assert ": Refuse huge sums" in text.partition("\n")[0]
    assert "Lines and quotes are from" in text
    assert TOKEN not in text
    for budget in (100, 250):
        assert 0 < count_tokens(reviewed[1].changes(token_budget=budget).text) <= budget


def test_a_question_gets_the_same(reviewed):
    repo, project = reviewed
    assert project.context("review my branch").text == project.changes().text
    assert project.context(repo.git("rev-parse", "HEAD~").strip()).text == project.changes("HEAD~").text
    pasted = project.context(repo.git("diff"))
    assert "It breaks 2 lines" in pasted.text
    assert "tests/test_http.py" in pasted.text
    assert TOKEN not in pasted.text
    assert project.context("0123abc").text.startswith("# Context for")


def test_the_gate_fails_after_printing_the_review(reviewed):
    command = [sys.executable, "-m", "doclea", "changes", "--json", "--fail-on", "broken,stale"]
    done = subprocess.run(command, cwd=reviewed[0].root, capture_output=True, encoding="utf-8")
    assert done.returncode == 3
    assert "breaks 2 lines and makes 1 memory stale" in done.stderr
    lists = [each for each in json.loads(done.stdout).values() if isinstance(each, list)]
    assert len(lists) == 5
    assert all(entry["path"] and entry["reason"] for each in lists for entry in each)


def test_a_handler_is_shown_with_its_route(reviewed):
    assert "\nHandles: GET /bills/{id}\n" in reviewed[1].context("bill").text


def test_what_changed_recently_in_some_code_is_its_latest_commits_and_no_review(reviewed):
    text = reviewed[1].context("what changed recently in shop/sums.py?").text
    assert text.startswith("# Context for") and "Refuse huge sums" in text
    assert reviewed[1].context("what did I change recently in the shop?").text.startswith("# Uncommitted")


def test_a_new_name_alone_lists_no_far_dependents(repo):
    files = {"a.py": "def add(n):\n    return n + 1\n", "c.py": "from b import two\n\n\ndef go():\n    two()\n"}
    files["b.py"] = "from a import add\n\n\ndef two():\n    return add(1)\n"
    repo.write(files).commit("Start")
    with Project.open(repo.root) as project:
        repo.write({path: text.replace("add", "next_up") for path, text in files.items()})
        assert "## Dependents" not in project.changes().text
        repo.write({"a.py": "def next_up(n):\n    return n + 2\n"})
        assert "## Dependents\n- c.py:5" in project.changes().text


def test_the_helpers_of_tests_are_neither_named_nor_counted(repo):
    helpers = {f"tests/helper_{name}.py": "from sums import total\ntotal()\n" for name in "ab"}
    tests = {f"tests/test_{name}.py": "from sums import total\ndef test():\n    total()\n" for name in "ab"}
    repo.write(helpers | tests | {"sums.py": "def total():\n    return 1\n"}).commit("Start")
    repo.write({"sums.py": "def total():\n    return 2\n"})
    with Project.open(repo.root) as project:
        listed = project.changes().text.partition("Tests to run")[2].partition("\n#")[0]
    assert "tests/test_a.py" in listed
    assert "helper" not in listed
    assert "more" not in listed


def test_a_test_of_an_earlier_change_is_named_though_the_index_lacks_it(repo):
    repo.write({"sums.py": "def total():\n    return 1\n"}).commit("Start")
    repo.write({"tests/test_sums.py": "def test(): ...\n"}).commit("Test")
    (repo.root / "tests/test_sums.py").unlink()
    repo.commit("Drop")
    with Project.open(repo.root) as project:
        assert "tests/test_sums.py: is part of the change" in project.changes("HEAD~2..HEAD~1").text
