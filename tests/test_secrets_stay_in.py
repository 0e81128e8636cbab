"""No secret comes out of any operation or lies in any index, and the user's own files keep theirs."""

import json

import pytest

from doclea import DocleaError, Project
from doclea.graph.anchors import fingerprint as fingerprints
from doclea.results import as_json
from doclea.text.secrets import MASK
from tests.conftest import Repo
from tests.tools.calling import calling

# Every secret holds this word, which no tokenizer splits.
WORD = "zqhunterzq"
TOKEN = f"ghp_{WORD}7Lm2Xv9Rt4Bz8Kc1Nw6Hy3Jd5F"
KEY = "\n".join(["-----BEGIN PRIVATE KEY-----", *[f"Ab3/{WORD}/{'k9Xw' * 12}"] * 60, "-----END PRIVATE KEY-----"])
MEMORY = f"Staging is at postgres://app:{WORD}@db/shop.\n\nIts deploy token is {TOKEN} until May."
FILES = {
    "settings.py": f'STRIPE_KEY = "sk_live_{WORD}7Lm2Xv9Rt4Bz8K"\n\n\ndef connect(password="{WORD}"):\n'
    f'    """Staging uses {TOKEN}."""\n    return password\n',
    "tests/keys.py": f'def staging_key():\n    return """{KEY}"""\n\n\ndef after_the_key():\n    pass\n',
    "compose.yml": f"services:\n  staging:\n    environment:\n      POSTGRES_PASSWORD: {WORD}\n",
    "k8s.yml": f"kind: Secret\nmetadata:\n  name: staging\nstringData:\n  conf: |\n    {WORD}\n",
    "README.md": f"# Staging\n\nThe staging password is `{WORD}`.\n\n```\n{KEY}\n```\n",
    ".doclea/memories/staging.md": f"---\ntitle: Staging\n---\n{MEMORY}\n",
}


@pytest.fixture(scope="module")
def leaky(tmp_path_factory):
    base = tmp_path_factory.mktemp("leaky")
    repo = Repo(base / "repo").write(FILES)
    repo.commit(f"Rotate the staging token, because {TOKEN} was posted in a chat")
    with Project.open(repo.root, settings={"cache_dir": base / "cache"}) as project:
        project.scan()
        yield project


@pytest.mark.parametrize("budget", [250, 4000])
@pytest.mark.parametrize("query", ["how is staging configured?", "staging_key", "POSTGRES_PASSWORD", "k8s.yml"])
def test_answers_and_evidence(leaky, query, budget):
    answer = leaky.context(query, token_budget=budget, template="detailed")
    assert answer.metadata.sections_included and WORD not in json.dumps(as_json(answer))


def test_every_other_operation(leaky):
    found = leaky.search("staging token")
    assert {each.collection for each in found} == {"memories", "docs", "commits"}
    pair = {"db password": WORD, "note": TOKEN}
    outputs = [{"name": "env", "output": f"DB_PASSWORD={WORD}"}]
    chat = [{"role": "user", "content": f"connect fails with {TOKEN}"}, {"role": "user", "content": "why is that?"}]
    for shown in (
        found,
        leaky.search(id="staging"),
        leaky.code("connect"),
        leaky.code("staging_key"),
        leaky.window("staging", goal=TOKEN, memory=pair, tool_outputs=outputs).text,
        leaky.context(f"staging {TOKEN}", web_results=[{"title": "Staging", "content": f"Staging uses {TOKEN}"}]),
        leaky.context(messages=chat),
    ):
        assert MASK in (text := json.dumps(as_json(shown))) and WORD not in text
    assert WORD not in "".join(leaky.export_graph())
    with pytest.raises(DocleaError) as error:
        leaky.code(TOKEN)
    assert WORD not in str(error.value)


def test_a_file_with_a_key_is_indexed_under_its_true_lines(leaky):
    assert "tests/keys.py:66-67" in leaky.code("after_the_key")


def test_the_indexes_hold_none(leaky):
    assert not leaky.context(WORD).metadata.kag_sections
    stored = [path.read_bytes() for path in (leaky.root.parent / "cache").rglob("*") if path.is_file()]
    assert any(b"STRIPE_KEY" in data for data in stored) and not any(WORD.encode() in data for data in stored)


def test_changes_diffs_and_names(repo):
    repo.write(FILES).commit("Start")
    with calling(repo.root) as call:
        id = call.json("doclea_store", content="It retries.", symbols=["connect"])["id"]
        repo.git("switch", "-c", f"fix/{TOKEN}")
        edited = FILES["settings.py"].replace(f'"{WORD}"):', f'"{WORD}2", tries=2):')
        repo.write({"settings.py": edited, f"{TOKEN}.py": "def leaked(): ..."}).commit(f"Use {TOKEN}")
        for (text,) in (
            [call.projects.get(None).changes().text],
            call("doclea_changes"),
            call("doclea_search", id=id),
            call("doclea_context", query="what should I know before I start?"),
        ):
            assert MASK in text and WORD not in text
        project = call.projects.get(None)
        results = project.changes(), project.status(), project.context("leaked"), *project.search("use")
        assert WORD not in json.dumps([as_json(each) for each in results])
        assert f"{MASK}.py" in [each.path for each in project.status().index.skipped]


def test_masked_text_that_is_written_back_keeps_the_secrets(repo):
    with Project.open(repo.write(FILES).root) as project:
        shown = project.search(id="staging")[0].content
        project.store(f"{shown} Ask Ann.", id="staging", tags=["ops"])
        project.search(id="staging")
        with pytest.raises(DocleaError, match="overwrite"):
            project.store(f"The token: {MASK}", id="staging")
        assert [each["content"] for each in project.export_memories()] == [f"{MEMORY} Ask Ann."]
        assert WORD not in project.store(f"The admin password is `{WORD}`.").id


def test_a_fingerprint_is_of_the_unmasked_code(repo):
    with Project.open(repo.write(FILES).root) as project:
        stored = project.store("It retries twice.", symbols=["connect"])
        source = FILES["settings.py"].partition("\n\n\n")[2]
        tokens = fingerprints.canonical_tokens(source.rstrip("\n"), "python", "connect")
        assert fingerprints._of_tokens([tokens]) in (repo.root / stored.path).read_text(encoding="utf-8")
        repo.write({"settings.py": FILES["settings.py"].replace(f'"{WORD}"', '"another"')})
        assert project.search(id=stored.id)[0].stale
