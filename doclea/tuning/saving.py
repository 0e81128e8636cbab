"""Writing weights and shares to the project's settings, leaving the rest of the file as it was."""

from collections.abc import Mapping
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from doclea.errors import DocleaError
from doclea.files.reading import UnreadableError, read_text
from doclea.files.writing import write_atomically
from doclea.settings import project_settings_path

Tables = Mapping[str, Mapping[str, float]]


def save_tuning(root: Path, ranking: Tables, shares: Tables | None = None) -> Path:
    path = project_settings_path(root)
    if not path.resolve().is_relative_to(root):
        raise DocleaError(f"{path} leads out of the project. Replace the link with a file or folder.")
    try:
        document = tomlkit.parse(read_text(path) if path.exists() else "")
    except (UnreadableError, TOMLKitError) as error:
        raise DocleaError(f"Fix or remove {path}, which is not valid TOML: {error}.") from error
    for setting, tables in (("ranking", ranking), ("shares", shares or {})):
        for name, values in tables.items():
            document.setdefault(setting, tomlkit.table(is_super_table=True)).setdefault(name, {}).update(values)
    write_atomically(path, tomlkit.dumps(document))
    return path
