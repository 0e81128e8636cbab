"""`doclea inspect`."""

import logging
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

from typer import Option

from doclea.cli.console import ProjectOption, show, warn


def inspect(
    project: ProjectOption = None,
    port: Annotated[int, Option(min=0, max=65535, show_default=False, help="By default, a free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the page, or only print its address.")] = True,
    labels: Annotated[
        Path | None, Option(help="The file that marks go to. By default, the project's .doclea/questions.jsonl.")
    ] = None,
) -> None:
    """Open a local page that shows why an answer is what it is, with sliders to tune it."""
    import webbrowser

    from doclea.inspector.server import Inspector
    from doclea.tools.projects import Projects

    logging.basicConfig(level=logging.WARNING, stream=sys.stderr, format="doclea: %(message)s")
    with suppress(KeyboardInterrupt), closing(Projects([project] if project else [])) as projects:
        inspector = Inspector(projects, port, labels)
        show(inspector.address.url)
        sys.stdout.flush()
        warn(f"Inspecting {projects.root(None)}. Press Ctrl+C to stop.")
        if browser:
            # Some launchers do not return until the browser closes.
            threading.Thread(target=webbrowser.open, args=[inspector.address.single_use_url()], daemon=True).start()
        inspector.run()
