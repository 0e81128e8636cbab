import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doclea import Project
from doclea.budget.tokens import count_tokens
from tests.conftest import Repo

TASKS = '''def refresh_favicons(user):
    """Load every favicon again."""
    return [load(each) for each in user.bookmarks]


def send_digest(user):
    return mail(user.address, retries=2)
'''
FILES = {
    "jobs/tasks.py": TASKS,
    "jobs/AGENTS.md": "# Workers\n\nKeep everything idempotent.\n",
    "web/AGENTS.md": "# Favicons\n\nA favicon refresh in the browser uses the blue spinner.\n",
    "web/cart.ts": "export function showCart() {}\n",
    "AGENTS.md": "# Tone\n\nBe polite.\n",
    ".claude/rules/python.md": '---\npaths: ["**/*.py"]\n---\nAnnotate all parameters.\n',
    ".cursor/rules/types.mdc": "---\nglobs: **/*.ts\n---\nAvoid the any type.\n",
}
QUESTION = "Remove the favicon refresh feature"


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    with Project.open(Repo(tmp_path_factory.mktemp("jobs").resolve()).write(FILES).root) as project:
        project.import_memories(
            [
                {"id": "huey", "content": "Never rename a Huey task.", "type": "decision", "symbols": ["send_digest"]},
                {"id": "utc", "content": "Times are in UTC.", "type": "pattern", "relatedFiles": ["jobs"]},
                {"id": "cents", "content": "Money is whole cents.", "type": "pattern", "relatedFiles": ["web/"]},
                {"id": "lunch", "content": "Lunch is at noon.", "relatedFiles": ["jobs/tasks.py"]},
            ]
        )
        project.scan()
        yield project


def shown(answer):
    return [each.id for each in answer.evidence if each.included and each.memory]


def test_quoted_code_brings_the_rules_whose_scope_holds_it_and_no_others(jobs):
    answer = jobs.context(QUESTION, include_graph_rag=False)
    rules = answer.text.partition("## Rules for This Code\n")[2].partition("\n\n## Code Relationships")[0]
    assert all(text in rules for text in ("Huey task. (memory huey)", "UTC", "idempotent", "Annotate"))
    assert [text for text in ("cents", "Lunch", "polite", "spinner", "any type") if text in answer.text] == []
    assert len(shown(answer)) == 4
    assert shown(jobs.context(QUESTION, filters={"type": "decision"})) == ["huey"]


@settings(max_examples=10)
@given(st.integers(100, 500))
def test_a_short_budget_holds_and_the_evidence_is_true(jobs, budget):
    answer = jobs.context(QUESTION, token_budget=budget)
    assert count_tokens(answer.text) == answer.metadata.total_tokens <= budget
    assert ("huey" in shown(answer)) == ("Huey" in answer.text)
    assert "Huey" in answer.text or budget < 150


def test_a_long_file_for_all_code_is_searched_and_a_short_one_is_listed(repo):
    topics = {"Releases": "Tag on Fridays. " * 40, "Colours": "Buttons are teal.", "Hiring": "Pair first. " * 40}
    always = "---\nalwaysApply: true\n---\n"
    manual = always + "".join(f"## {title}\n\n{text}\n\n" for title, text in topics.items())
    files = {".cursor/rules/all.mdc": manual, ".cursor/rules/short.mdc": always + "Never print.\n"}
    with Project.open(repo.write(files | {"jobs/tasks.py": TASKS}).root) as project:
        answer = project.context(QUESTION).text
        assert "Never print." in answer
        assert "all.mdc" not in answer
        assert "Buttons are teal." in project.context("What colour are the buttons?").text


def test_a_new_rule_ends_a_cached_answer(jobs):
    jobs.context(QUESTION)
    id = jobs.store("Log in English.", type="pattern", related_files=["*.py"]).id
    assert id in shown(jobs.context(QUESTION))
    jobs.delete(id)
    assert id not in shown(jobs.context(QUESTION))


def test_a_newer_decision_comes_first_and_a_stale_one_says_what_changed(repo):
    repo.write({"tasks.py": TASKS}).commit("Start")
    with Project.open(repo.root) as project:
        old = project.store("Weekly mail is tried twice.", type="decision", symbols=["send_digest"]).id
        repo.write({"tasks.py": TASKS.replace("retries=2", "retries=0")})
        new = project.store("Give up at the first bounce.", type="decision", symbols=["send_digest"]).id
        answer = project.context("how often is weekly mail tried?")
        assert shown(answer) == [new, old]
        assert answer.text.index(f"memories: {new}") < answer.text.index("A newer memory on send_digest may reverse")
        assert "\n-    return mail(user.address, retries=2)\n+    return mail(user.address, retries=0)\n" in answer.text
        first, second = project.rules_for("tasks.py").split("\n- ")[1:]
        assert new in first and second.startswith(f"[Stale] [Older than {new}")
