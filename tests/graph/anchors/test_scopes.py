import pytest

from doclea.graph.anchors.scopes import Scopes
from doclea.memory.record import Record

PATH = "web/app/[id]/page.tsx"


@pytest.mark.parametrize(
    ("names", "covers"),
    [
        *[([name], True) for name in (PATH, f"{PATH}:3-9", "web", "/web/app/", "page.tsx", ".", "*.{ts,tsx}")],
        *[([name], True) for name in ("web/**", "web/app/[id]/**", "../**/*.tsx", "..")],
        *[([name], False) for name in ("we", "app", "web/*.tsx", "../api", "*.ts", "*a*a*a*a*a*a*a*a", "[x*")],
        (["web/**", "!*.tsx"], False),
    ],
)
def test_a_file_is_named_by_its_path_a_folder_or_a_glob(tmp_path, names, covers):
    (tmp_path / "app").mkdir()
    assert any(Scopes([Record("a", related_files=tuple(names))]).naming(tmp_path, PATH)) == covers
