import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from doclea import DocleaError
from doclea.cli.app import app
from tests.conftest import Repo


@pytest.fixture
def doclea(shop, monkeypatch):
    monkeypatch.chdir(shop.root)

    def run(*arguments, input=None):
        result = CliRunner().invoke(app, [str(argument) for argument in arguments], input=input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result

    return run


def test_scan_status_and_rebuild(doclea):
    assert doclea("status", "--json")["index"]["progress"]["pendingFiles"] == 8
    words = doclea("scan", "--no-vectors", "--json")["index"]
    assert (words["files"], words["documents"]) == (8, 1)
    rebuilt = doclea("scan", "--rebuild", "--json")["index"]
    assert rebuilt["progress"] == {"done": True, "pendingFiles": 0, "vectorCoverage": 1}
    assert rebuilt["edges"] == words["edges"] > 0
    assert "Code: 8 files" in doclea("status").stdout


def test_context_with_evidence_and_a_conversation(doclea, tmp_path):
    output = doclea("context", "vat_for", "--budget", 500, "--evidence", "--path", "shop/**").stdout
    assert output.startswith("# Context for: vat_for")
    assert "Rank  Source" in output
    turns = [{"role": "user", "content": "What does vat_for do?"}, {"role": "user", "content": "and who calls it?"}]
    (tmp_path / "turns.json").write_text(json.dumps(turns), encoding="utf-8")
    result = doclea("context", "--messages", tmp_path / "turns.json", "--verbose")
    assert "Invoice.total" in result.stdout
    assert "user: What does vat_for do?" in result.stderr
    assert "Hits: memories 0, docs 0, commits 0, code" in result.stderr


def test_memories_go_out_and_come_back_whole(doclea, tmp_path):
    stored = doclea("memory", "add", "-", "--tag", "ops", "--type", "decision", "--json", input="Deploy on Tuesdays. ✓")
    assert "Deploy on Tuesdays. ✓" in doclea("memory", "show", stored["id"]).stdout
    assert stored["id"] in doclea("memory", "search", "when do we deploy").stdout
    exported = doclea("memory", "export").stdout
    other = Repo(tmp_path / "other").root
    assert doclea("memory", "import", "-", "--project", other, "--json", input=exported)["imported"] == 1
    assert doclea("memory", "export", "--project", other).stdout == exported
    with pytest.raises(DocleaError, match=r"[Ll]ine 2"):
        doclea("memory", "import", "-", input='{"content": "Fine."}\n{"title": "No content"}\n')
    doclea("memory", "delete", stored["id"])
    assert doclea("memory", "list", "--json") == []


def test_stale_and_confirm(doclea, shop):
    stored = doclea("memory", "add", "Rounded down on purpose.", "--symbol", "vat_for", "--json")
    shop.write({"shop/billing/taxes.py": "def vat_for(cents, country):\n    return 0\n"})
    assert "vat_for changed" in doclea("memory", "stale").stdout
    doclea("memory", "confirm", stored["id"])
    assert doclea("memory", "stale", "--json") == []


def test_code_graph_window_and_budget(doclea):
    assert "tests/test_tokens.py" in doclea("code", "sign", "--relation", "impact").stdout
    rows = [json.loads(line) for line in doclea("graph", "export", "--format", "jsonl").stdout.splitlines()]
    call = next(row for row in rows if row["kind"] == "calls" and row["name"] == "vat_for")
    assert (call["file"], call["line"], call["target"]["startLine"]) == ("shop/billing/invoices.py", 15, 6)
    window = doclea("window", "--query", "backups", "--memory", "a=b", "--tool-output", "ls=x=y", "--verbose")
    assert "MEMORY: a:b\n\nRETRIEVAL: [Shop > Backups] The database is copied" in window.stdout
    assert "3/55" in window.stderr
    budget = doclea("budget", "--total-tokens", 20000, "--query", "compare the designs in detail", "--json")
    assert (budget["context"], budget["limits"]["documentChunks"], budget["limits"]["webResults"]) == (10000, 22, 15)


def test_eval_and_tune(doclea, shop, tmp_path):
    answers = {"tax rate": "taxes.py", "sum owed": "invoices.py", "log in": "middleware.py", "basket": "cart.ts"}
    answers |= {"token expiry": "tokens.py", "nightly backups": "README.md", "signature": "gone.py"}
    questions = tmp_path / "questions.jsonl"
    lines = (json.dumps({"query": query, "relevant": [path]}) for query, path in answers.items())
    questions.write_text("\n".join(lines), encoding="utf-8")
    report = doclea("eval", questions, "--json")
    assert report["ndcg"] == report["recall"] == pytest.approx(6 / 7, abs=1e-3)
    assert report["misses"][0]["reasons"][0].startswith("gone.py: not in the index")
    with pytest.raises(DocleaError, match=r"under the 0\.9"):
        doclea("eval", questions, "--fail-below", 0.9)

    shop.write({".doclea/config.toml": "# Ours.\ntoken_budget = 900\n"})
    doclea("tune", questions)
    assert "ranking" not in (shop.root / ".doclea/config.toml").read_text(encoding="utf-8")
    doclea("tune", questions, "--write")
    assert (
        (shop.root / ".doclea/config.toml")
        .read_text(encoding="utf-8")
        .startswith("# Ours.\ntoken_budget = 900\n\n[ranking.code]")
    )


def test_a_failure_is_one_message_on_stderr_even_in_the_c_locale(shop):
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    shop.write({"a.py": "def size():\n    return 'größe'\n"})

    def run(*arguments):
        command = [sys.executable, "-m", "doclea", *arguments]
        return subprocess.run(command, cwd=shop.root, env=environment, capture_output=True, encoding="utf-8")

    assert "'größe'" in run("code", "size").stdout
    failed = run("context", "size", "--budget", "5")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr == "Error: Change --budget: Input should be greater than or equal to 100.\n"
    assert "Change --total-tokens: make it a whole number" in run("budget", "--total-tokens", "5").stderr


@pytest.mark.parametrize("command", [["graph", "export"], ["budget", "--total-tokens", "1000"]])
def test_a_reader_that_stops_early_is_no_failure(shop, command):
    shop.write({"many.py": "".join(f"def f{n}():\n    f{n + 1}()\n" for n in range(300))})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "doclea", *command], cwd=shop.root, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_names_in_any_script_are_found_in_the_c_locale(shop):
    shop.write({"订单/退款.py": "def 计算退款(金额):\n    return 金额\n"})
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUTF8"} | {"LC_ALL": "C"}
    command = [sys.executable, "-m", "doclea", "code", "计算退款"]
    assert "订单/退款.py:1-2" in subprocess.check_output(command, cwd=shop.root, env=environment, encoding="utf-8")


def test_exports_take_the_json_flag(doclea):
    doclea("memory", "add", "Wombats dig.")
    assert doclea("memory", "export", "--json")["content"] == "Wombats dig."
    assert CliRunner().invoke(app, ["graph", "export", "--json"]).stdout == doclea("graph", "export").stdout


def test_an_export_names_what_it_cannot_carry(doclea, shop):
    conflict = "<<<<<<< ours\nTen.\n=======\nTwelve.\n>>>>>>> theirs\n"
    shop.write({".doclea/memories/a.md": conflict, ".doclea/memories/b.md": "---\nimportance: 7\n---\nKept."})
    exported = doclea("memory", "export")
    assert json.loads(exported.stdout)["content"] == "Kept."
    assert "a.md: it has merge-conflict markers" in exported.stderr
    assert "b.md: importance cannot be '7'" in exported.stderr


def test_code_starts_without_what_only_a_search_needs(shop):
    script = (
        "import atexit, sys, doclea.cli;"
        "atexit.register(lambda: print({'lancedb', 'onnxruntime', 'jinja2', 'rich', 'yaml'} & set(sys.modules)));"
        "doclea.cli.main()"
    )
    command = [sys.executable, "-c", script, "code", "vat_for", "--project", str(shop.root)]
    assert subprocess.check_output(command, encoding="utf-8").splitlines()[-1] == "set()"
