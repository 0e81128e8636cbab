"""Every command, in the order of the help. A command imports what is heavy only when it runs."""

import os
from typing import Annotated

import typer

from doclea.cli import asking, changes, history, hosts, indexing, inspector, memory, publishing, tuning

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(f"doclea {metadata.version('doclea')}")
        raise typer.Exit


@app.callback()
def _options(
    project: Annotated[str | None, typer.Option(help="As --project after the command.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """A project's code, the decisions behind it and how they connect, within a token budget."""
    if project:
        os.environ["DOCLEA_PROJECT"] = project


app.command()(indexing.serve)
app.command()(indexing.scan)
app.command()(asking.context)
app.command()(asking.brief)
app.command()(asking.code)
app.command()(changes.changes)
app.command()(asking.window)
app.command()(asking.budget)
app.command()(indexing.status)
app.command()(publishing.publish)
app.command()(history.history)
app.command("eval")(tuning.evaluate)
app.command()(tuning.tune)
app.command()(inspector.inspect)
app.command()(hosts.install)
app.command()(hosts.uninstall)
app.command()(hosts.doctor)
app.command(hidden=True)(hosts.hook)
app.add_typer(memory.app, name="memory")
app.add_typer(indexing.graph_app, name="graph")
