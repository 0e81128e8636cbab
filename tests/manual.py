"""Runs a page's examples from top to bottom, in a copy of `examples/` that stands for the folder `/home/you`.

A fence says what it is by its language and the word after that:

    console                   Each line after `$ ` is run in `teashop`, and the lines under it must be in its output
    python                    Is run
    json tool=NAME            Is sent to that tool
    ANY output                Must be in the output of the Python or the tool before it
    ANY file=PATH             Is written to that file
    ANY from=PATH             Must be in that file
    diff edit=PATH            Is applied to that file
    sh                        Cannot be run here, so only the commands' usage is checked

Shown lines must come in their order, others may lie between them, and `...` stands for any text.
"""

import io
import json
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

from markdown_it import MarkdownIt
from typer.main import get_command
from typer.testing import CliRunner

from doclea.cli import hosts
from doclea.cli.app import app
from doclea.hosts.catalog import Machine
from tests.conftest import Repo
from tests.tools.calling import calling

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HOME = "/home/you"


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def fences_of(page):
    return [token for token in tokens_of(page) if token.type == "fence"]


def check_usage(words):
    command = get_command(app)
    while words and words[0] in getattr(command, "commands", {}):
        command, words = command.commands[words[0]], words[1:]
    assert not hasattr(command, "commands") or words[0].startswith("-"), f"There is no command {words[0]}"
    command.make_context("doclea", list(words))


def assert_shown(shown, output):
    remaining = iter(" ".join(line.split()) for line in output.splitlines())
    for line in filter(None, (" ".join(line.split()) for line in shown.splitlines())):
        pattern = re.compile(".*".join(map(re.escape, line.split("..."))))
        assert line == "..." or any(map(pattern.fullmatch, remaining)), f"No line {line!r} at its place in:\n{output}"


class Reader:
    """Does what a page says, and counts the outputs that it has compared."""

    def __init__(self, home, monkeypatch):
        self.home, self.root, self.output, self.compared = home, home / "teashop", "", 0
        shutil.copytree(ROOT / "examples", home)
        for folder in (self.root, home / "kiosk"):
            Repo(folder).commit("Start")
        monkeypatch.chdir(self.root)
        monkeypatch.setenv("DOCLEA_CONFIG", str(home / ".config/doclea/config.toml"))
        monkeypatch.setenv("PYTHONPATH", str(ROOT))
        monkeypatch.setattr(hosts, "Machine", lambda: Machine("linux", home, {}))

    def follow(self, page):
        for fence in fences_of(page):
            language, _, role = self._located(fence.info).partition(" ")
            role, *argument = role.split("=")
            step = getattr(self, f"_{role}") if role else getattr(self, f"_{language}", lambda text: None)
            try:
                step(self._located(fence.content), *argument)
            except Exception as error:
                error.add_note(f"In the example at {page.name}:{fence.map[0] + 1}")
                raise

    def _located(self, text):
        return text.replace(f"{HOME}/doclea/", f"{ROOT.as_posix()}/").replace(HOME, self.home.as_posix())

    def _console(self, text):
        before, *steps = re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)
        assert not before, "Start each command with `$ `, or mark the example as sh."
        for step in steps:
            command, _, shown = step.partition("\n")
            self._run(*shlex.split(command, comments=True))
            self._output(shown)

    def _run(self, program, *words):
        words, target = (words[:-2], words[-1]) if words[-2:-1] == (">",) else (words, None)
        if program == "doclea":
            result = CliRunner().invoke(app, words, catch_exceptions=False)
            assert result.exit_code == (3 if "Failed: " in result.stderr else 0), result.output
            self.output, printed = result.output, result.stdout
        elif program == "git":
            self.output = printed = Repo(self.root).git(*words)
        else:
            assert program == "python", f"{program} may not be on every machine."
            self.output = printed = subprocess.check_output([sys.executable, *words], encoding="utf-8")
        if target:
            self._file(printed, target)

    def _python(self, text):
        with redirect_stdout(io.StringIO()) as printed:
            exec(text, {})
        self.output = printed.getvalue()

    def _tool(self, text, name):
        with calling(self.root) as call:
            self.output = "\n".join(call(name, **json.loads(text)))

    def _output(self, shown):
        assert_shown(shown, self.output)
        self.compared += bool(shown.strip())

    def _file(self, text, path):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, encoding="utf-8")

    def _from(self, shown, path):
        assert_shown(shown, Path(path).read_text(encoding="utf-8"))

    def _edit(self, diff, path):
        lines, text = diff.splitlines(keepends=True), Path(path).read_text(encoding="utf-8")
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert text.count(old) == 1
        self._file(text.replace(old, new), path)

    def _sh(self, text):
        for line in text.replace("\\\n", " ").splitlines():
            if line.startswith("doclea "):
                check_usage(shlex.split(re.split(r" [|>&]", line)[0], comments=True)[1:])

    def _json(self, text):
        json.loads(text)
