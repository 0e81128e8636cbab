"""A server answers from the work tree that it is asked about, and says which that is."""

import pytest
from typer.testing import CliRunner

from doclea import DocleaError, Project
from doclea.cli.app import app
from doclea.files.work_trees import work_trees
from tests.conftest import Repo
from tests.tools.calling import calling


def source(value):
    return f"def retry_limit():\n    return {value}\n"


@pytest.fixture(scope="module")
def trees(tmp_path_factory, _private_folders):
    base = tmp_path_factory.mktemp("trees").resolve()
    repo = Repo(base / "repo").write({"app/limits.py": source("'main'")})
    repo.commit("Start")
    paths = {"main": repo.root, "nested": repo.root / ".claude/worktrees/w", "beside": base / "repo two"}
    with calling(repo.root) as call:
        assert "Work tree" not in call("doclea_context", query="retry_limit")[0]
        for name in ("nested", "beside"):
            repo.git("worktree", "add", "-b", name, paths[name])
            (paths[name] / "app/limits.py").write_text(source(repr(name)), encoding="utf-8")
            call.projects.get(str(paths[name])).scan(vectors=False)
        yield call, paths


@pytest.mark.parametrize("name", ["nested", "beside", "main"])
def test_a_path_selects_its_work_tree(trees, name):
    call, paths = trees
    file = paths[name] / "app" / "limits.py"
    for (text,) in (
        call("doclea_code", symbol=f"{file}:2"),
        call("doclea_code", symbol="retry_limit", project=str(paths[name])),
        call("doclea_context", query="retry_limit", filters={"paths": str(file.parent)}),
        call("doclea_context", query="retry_limit", project=str(file.parent)),
        call("doclea_context", query=f'File "/usr/lib/x.py", line 1\nFile "{file}", line 2, in retry_limit'),
    ):
        assert f"return '{name}'" in text
        assert f"Work tree: `{paths[name]}` ({name})" in text and "> Work tree" not in text
    assert f"Work tree: `{paths[name]}`" in call.projects.get(str(paths[name])).changes().text
    assert call.json("doclea_search", project=str(paths[name]))["workTree"] == str(paths[name])
    window, note = call("doclea_window", query="retries", project=str(paths[name]))
    assert window.startswith("INSTRUCTIONS:") and note.startswith(f"Work tree: `{paths[name]}`")


def test_commands_follow_the_path_and_python_refuses_it(trees):
    main, symbol = trees[1]["main"], f"{trees[1]['nested']}/app/limits.py:2"
    assert "return 'nested'" in CliRunner().invoke(app, ["code", symbol, "--project", str(main)]).stdout
    with Project.open(main) as project, pytest.raises(DocleaError, match="another work tree"):
        project.code(symbol)


def test_no_other_folder_is_served(trees, tmp_path):
    call, paths = trees
    other = Repo(tmp_path.resolve() / "other").root
    (forged := paths["main"] / ".git/worktrees/forged").mkdir()
    (forged / "gitdir").write_text(f"{other}/.git", encoding="utf-8")
    assert set(work_trees(paths["beside"])) == set(paths.values())
    assert str(paths["beside"]) in call("doclea_status", fails=True, project=str(other))[0]
