import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doclea import Project
from doclea.budget.tokens import count_tokens
from tests.conftest import Repo

FILES = {
    "README.md": "# Till\n\nTill is a checkout for small shops.\n",
    "Makefile": "test:\n\tpytest\n",
    "AGENTS.md": "# Style\n\nWrite British English.\n",
    "CLAUDE.md": "@AGENTS.md\n",
    "web/AGENTS.md": "# Web\n\nNo inline styles.\n",
    "web/CLAUDE.md": "# Web\n\nNo inline styles.\n",
    ".cursor/rules/types.mdc": "---\nglobs: **/*.ts\nalwaysApply: false\n---\nAvoid the any type.\n",
    "web/cart.ts": "export function showCart() {}\n",
    "pay.py": "def charge_card(amount):\n    return amount * 2\n\n\ndef refund_card(amount):\n    return -amount\n",
}


@pytest.fixture(scope="module")
def till(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("till").resolve()).write(FILES)
    repo.commit("Start")
    memories = [
        {"id": "cents", "content": "Money is whole cents.", "type": "pattern", "relatedFiles": ["*.py"]},
        {"id": "double", "content": "charge_card takes a deposit.", "type": "decision", "created": "2024-01-01"},
        {"id": "old", "content": "Money is floats.", "type": "decision", "relatedFiles": ["pay.py"]},
        {"id": "lunch", "content": "Lunch is at noon.", "relatedFiles": ["pay.py"], "supersedes": ["old"]},
        *(
            {"id": f"d{day}", "content": f"Choice {day} holds. " * 40, "type": "decision", "created": f"2025-01-{day}"}
            for day in range(10, 30)
        ),
    ]
    with Project.open(repo.root) as project:
        project.import_memories(memories)
        repo.commit("Remember")
        repo.git("switch", "-qc", "triple")
        repo.write({"pay.py": FILES["pay.py"].replace("2", "3")}).commit("Charge three times")
        repo.write({"web/new.ts": "export const a = 1;\n"})
        yield project


def test_the_briefing_has_every_part_in_under_a_thousand_tokens(till):
    briefing = till.brief()
    parts = dict(part.split("\n", 1) for part in briefing.text.split("\n\n## ")[1:])
    assert "Till is a checkout for small shops." in parts["What it is"]
    assert "`make test`" in parts["How to build and test it"]
    assert parts["Rules"].startswith("- Money is whole cents. (memory cents)")
    assert all(text in parts["Rules"] for text in ("Write British English.", "web/AGENTS.md", "types.mdc"))
    assert parts["Recent decisions"].startswith("- 2025-01-29 Choice 29 holds.")
    assert "`charge_card` changed" in parts["Stale memories"]
    assert all(text in parts["Work in progress"] for text in ("`triple`", "Charge three times", "web/new.ts", "pay.py"))
    assert "floats" not in briefing.text
    assert briefing.tokens == count_tokens(briefing.text) < 1000
    assert "British" not in till.brief(exclude_paths=["/AGENTS.md"]).text


@pytest.mark.parametrize("question", ["what should I know before I start?", "what did we decide recently?"])
def test_a_question_about_the_state_of_things_gets_the_briefing(till, question):
    answer, briefing = till.context(question), till.brief()
    assert (answer.text, [each.id for each in answer.evidence if each.included]) == (briefing.text, briefing.ids)
    assert not till.context(question).metadata.cache_hit


def test_a_file_has_the_rules_in_force_whose_scope_holds_it(till):
    assert till.rules_for(str(till.root / "pay.py")).split("\n- ") == [
        "This project's rules for `pay.py`:",
        "[Stale] charge_card takes a deposit. (memory double)",
        "Money is whole cents. (memory cents)",
        "Style: Write British English. (AGENTS.md:3)",
    ]
    assert till.rules_for("web/unwritten.ts", exclude_paths=["/AGENTS.md"]).split("\n- ")[1:] == [
        "Web: No inline styles. (web/AGENTS.md:3)",
        "Avoid the any type. (.cursor/rules/types.mdc:5)",
    ]
    assert till.rules_for("a.go", exclude_paths=["AGENTS.md"]) == till.rules_for("../pay.py") == ""


@settings(max_examples=10)
@given(st.integers(100, 1200))
def test_neither_exceeds_its_budget(till, budget):
    assert till.brief(budget).tokens <= budget
    assert 0 < count_tokens(till.rules_for("pay.py", token_budget=budget)) <= budget


@pytest.mark.parametrize("question", ["what changed in the last week?", "show the latest commits"])
def test_a_question_about_recent_work_adds_the_latest_commits(till, question):
    assert re.search(r"## Latest commits\n- [\d-]{10} \w+ Charge three times", till.context(question).text)
