"""The projects that one server offers, each opened on first use."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from doclea.errors import DocleaError
from doclea.settings import Settings, load_settings
from doclea.upkeep.location import find_root

if TYPE_CHECKING:
    from doclea.project import Project


class Projects:
    def __init__(self, paths: Sequence[Path]) -> None:
        resolved = list(dict.fromkeys(path.expanduser().resolve() for path in paths))
        self._paths: dict[str, Path | None] = {_name(path, resolved): path for path in resolved} or {"": None}
        self._open: dict[str, tuple[Settings, Project]] = {}
        self._lock = threading.Lock()

    @property
    def choices(self) -> list[str]:
        """The names to choose from. Empty if there is only one project."""
        return list(self._paths) if len(self._paths) > 1 else []

    def settings(self, name: object) -> Settings:
        """The project's or, if there is none to be had, the user's."""
        try:
            root = find_root(self._paths[self._chosen(name)])
        except DocleaError:
            root = None
        return load_settings(root)

    def get(self, name: object) -> "Project":
        """A project whose settings have changed is opened anew."""
        from doclea.project import Project

        chosen = self._chosen(name)
        root = find_root(self._paths[chosen])
        settings = load_settings(root)
        with self._lock:
            known = self._open.get(chosen)
            if known is None or known[0] != settings or known[1].root != root:
                if known:
                    # Closing waits for a download or a scan, and the call must not.
                    threading.Thread(target=self._open.pop(chosen)[1].close, daemon=True).start()
                self._open[chosen] = settings, Project.open(root, background=True)
            return self._open[chosen][1]

    def start(self) -> None:
        """Begin to index, if there is only one project. What fails here is told to the first call."""
        if not self.choices:
            from doclea.budget.tokens import count_tokens

            with suppress(DocleaError):
                self.get(None)
                count_tokens("", self.settings(None).tokenizer)

    def close(self) -> None:
        for _, project in list(self._open.values()):
            project.close()

    def _chosen(self, name: object) -> str:
        if not name and not self.choices:
            return next(iter(self._paths))
        for known, path in self._paths.items():
            if name in (known, str(path)):
                return known
        if not self.choices:
            raise DocleaError("Leave out project: this server has only one.")
        raise DocleaError(f"Give project as one of: {', '.join(self.choices)}.")


def _name(path: Path, among: Sequence[Path]) -> str:
    """The folder's name, with as many of its parents as tell it from the others."""
    for count in range(1, len(path.parts)):
        if sum(other.parts[-count:] == path.parts[-count:] for other in among) == 1:
            return "/".join(path.parts[-count:])
    return path.as_posix()
