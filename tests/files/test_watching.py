import os
import random
import shutil
import sys

import pytest

from doclea.files import watching
from doclea.files.stamps import let_stamps_settle
from doclea.files.tree import FileTree
from doclea.memory.files.folder import MemoryFolder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="inotify")


@pytest.fixture
def root(tmp_path):
    for number in range(600):
        file = tmp_path / "top/project" / f"d{number % 5}/e{number % 3}/f{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(b"text")
    if not watching._is_local(str(tmp_path), ()):
        pytest.skip("the temporary folder is not on a local disk")
    return tmp_path / "top/project"


def settled(read):
    """Reading once finds the changes, and reading again verifies them and sets the watches."""
    let_stamps_settle()
    read()
    return read()


def test_a_quiet_project_is_not_looked_at_file_by_file(root, monkeypatch):
    tree, looked_at, lstat = FileTree(root), [], os.lstat
    listing = settled(tree.poll)
    monkeypatch.setattr(os, "lstat", lambda path: looked_at.append(path) or lstat(path))
    assert tree.poll() is listing
    assert 0 < len(looked_at) < 10


def test_every_kind_of_change_shows_at_once(root, tmp_path):
    chance, tree, memories = random.Random(0), FileTree(root), MemoryFolder("personal", root, root, root)
    (tmp_path / "outside").mkdir()

    def edit(file, name):
        file.write_bytes(name.encode())

    def write_while_open(file, name):
        opened.append(file.open("ab", buffering=0))
        opened[-1].write(b"more")

    def replace_folder(file, name):
        shutil.copytree(file.parent, tmp_path / name)
        file.parent.rename(tmp_path / "outside" / name)
        (tmp_path / name).rename(file.parent)

    def add_folder(file, name):
        (file.parent / name).mkdir()
        (file.parent / name / "new.md").write_bytes(b"new")

    def replace_parent(file, name):
        shutil.copytree(root.parent.rename(tmp_path / name), root.parent)

    changes = [edit, write_while_open, replace_folder, add_folder, replace_parent] * 2 + [
        lambda file, name: file.unlink(),
        lambda file, name: file.rename(root / f"{name}.md"),
        lambda file, name: os.utime(file, (1, 1)),
    ]
    opened = []
    for number, change in enumerate(chance.sample(changes * 2, 2 * len(changes))):
        before = settled(tree.poll), settled(memories.scan)
        change(root / chance.choice(sorted(before[0].files)), f"n{number}")
        let_stamps_settle()
        assert before[0] != tree.poll() == FileTree(root).poll()
        assert before[1] != memories.scan() == MemoryFolder("personal", root, root, root).scan()
    for file in opened:
        file.close()


def test_a_write_through_a_hard_link_elsewhere_shows(root, tmp_path):
    (tmp_path / "link").hardlink_to(root / "d0/e0/f0.md")
    tree = FileTree(root)
    settled(tree.poll)
    (tmp_path / "link").write_bytes(b"longer text")
    assert tree.poll().files["d0/e0/f0.md"][0] == len("longer text")


def test_without_watches_to_spare_the_stamps_are_looked_at(root, monkeypatch):
    monkeypatch.setattr(watching, "_PART_OF_ALL_WATCHES", 0)
    tree = FileTree(root)
    settled(tree.poll)
    (root / "d0/e0/f0.md").write_bytes(b"longer text")
    assert tree.poll().files["d0/e0/f0.md"][0] == len("longer text")
