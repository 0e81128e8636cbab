"""What Windows and unusual file systems do, acted out where the tests run."""

import os
import stat
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from doclea.files import reading, stamps, writing
from doclea.files.database import Database


def in_use(times, change):
    refusals = iter(range(times))

    def refusing(*arguments, **options):
        if next(refusals, None) is None:
            return change(*arguments, **options)
        error = PermissionError(13, "The file is being used by another process")
        error.winerror = 32
        raise error

    return refusing


def test_a_file_that_someone_has_open_is_waited_for_but_not_for_ever(tmp_path, monkeypatch):
    path, replace = tmp_path / "a.md", Path.replace
    monkeypatch.setattr(writing, "_PAUSES", (0, 0, 0))
    monkeypatch.setattr(Path, "replace", in_use(3, replace))
    writing.write_atomically(path, "Old.")
    monkeypatch.setattr(Path, "replace", in_use(4, replace))
    with pytest.raises(PermissionError):
        writing.write_atomically(path, "New.")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"Old."]
    monkeypatch.setattr(Path, "unlink", in_use(3, Path.unlink))
    writing.delete(path)
    assert not path.exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_new_file_heeds_the_umask_and_an_old_one_keeps_its_mode(tmp_path):
    path, umask = tmp_path / "a.md", os.umask(0o077)
    try:
        writing.write_atomically(path, "Private.")
    finally:
        os.umask(umask)
    writing.write_atomically(path, "Still private.")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_link_is_not_followed_where_the_system_has_no_flag_for_that(tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(__file__)
    monkeypatch.delattr(os, "O_NOFOLLOW", raising=False)
    with pytest.raises(reading.UnreadableError, match="symbolic link"):
        reading.read_text(tmp_path / "link")


def test_a_database_that_cannot_be_deleted_is_emptied_for_all_who_have_it_open(tmp_path, monkeypatch):
    one, other = (Database(tmp_path / "a.sqlite", "CREATE TABLE IF NOT EXISTS t (x);") for _ in range(2))
    with other.transaction(write=True) as connection:
        connection.execute("INSERT INTO t VALUES (1)")
    monkeypatch.setattr(Path, "unlink", in_use(99, Path.unlink))
    one.discard()
    with other.transaction() as connection:
        assert connection.execute("SELECT * FROM t").fetchall() == []
    other.close()


def test_any_stamp_can_be_stored_and_a_slow_clock_settles_none_early(monkeypatch):
    old = SimpleNamespace(st_size=1, st_mtime_ns=-11_644_473_600 * 10**9, st_ctime_ns=10**20, st_ino=2**100 + 7)
    new = SimpleNamespace(st_size=1, st_mtime_ns=5, st_ctime_ns=5, st_ino=7)
    monkeypatch.setattr(stamps, "os", SimpleNamespace(name="nt", lstat={"old": old, "new": new}.get))
    monkeypatch.setattr(stamps, "time", SimpleNamespace(time_ns=lambda: 5))
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(stamps.stamp_of("old")), type=tuple) == stamps.stamp_of("old")
    assert stamps.stamp_of("new") != stamps.stamp_of("new")
