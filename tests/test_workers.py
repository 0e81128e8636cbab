import os
import subprocess
import sys

import pytest

from doclea.workers import Workers


def test_only_the_task_that_kills_its_worker_is_given_up():
    tasks = ["__import__('os')._exit(1)", "2", "3"]
    with Workers() as workers:
        assert list(workers.map(eval, ["1", *tasks], on_crash=str.upper)) == [1, tasks[0].upper(), 2, 3]
        with pytest.raises(ValueError, match="seven"):
            list(workers.map(int, ["seven"], on_crash=len))
    assert "PYTHONSAFEPATH" not in os.environ


def test_workers_run_neither_the_callers_script_nor_the_current_folders_modules(tmp_path):
    (project := tmp_path / "project").mkdir()
    for name in ("random", "signal", "loky"):
        (project / f"{name}.py").write_text("open('ran', 'w')", encoding="utf-8")
    script = "from doclea.workers import Workers\nwith Workers() as w: print(*w.map(abs, [-1, -2], repr))"
    (tmp_path / "unguarded.py").write_text(script, encoding="utf-8")
    assert subprocess.check_output([sys.executable, tmp_path / "unguarded.py"], cwd=project).split() == [b"1", b"2"]
    assert not (project / "ran").exists()


def test_a_scans_workers_load_neither_the_settings_nor_the_models():
    script = "import sys, doclea.graph.store.scan, doclea.graph.links.find, doclea.graph.links.linker\n"
    script += "print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert not {"pydantic", "doclea.embeddings"} & set(loaded)
