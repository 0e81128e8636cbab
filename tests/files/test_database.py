import sqlite3
from contextlib import closing

import pytest

from doclea.files import database


@pytest.fixture
def pair(tmp_path):
    """Two connections to one file, as two processes have."""
    schema = "BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS t (x); COMMIT;"
    first, second = (database.Database(tmp_path / "a.sqlite", schema) for _ in range(2))
    with closing(first), closing(second):
        yield first, second


def test_a_new_reader_does_not_wait_for_a_writer(pair, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    with pair[0].transaction(write=True) as writing:
        writing.execute("INSERT INTO t VALUES (1)")
        with pair[1].transaction() as reading:
            assert reading.execute("SELECT * FROM t").fetchall() == []


def test_a_view_inside_another_sees_the_same_moment(pair):
    reader, writer = pair
    with reader.transaction() as outer:
        assert outer.execute("SELECT * FROM t").fetchall() == []
        for _ in range(2):
            with writer.transaction(write=True) as writing:
                writing.execute("INSERT INTO t VALUES (1)")
            with reader.transaction() as inner:
                assert inner.execute("SELECT * FROM t").fetchall() == []
    with reader.transaction() as later:
        assert len(later.execute("SELECT * FROM t").fetchall()) == 2


def test_the_second_to_meet_the_damage_leaves_the_rebuilt_file_alone(pair):
    first, second = pair
    with pytest.raises(sqlite3.DatabaseError), second.transaction() as late:
        first.discard()
        with first.transaction(write=True) as connection:
            connection.execute("INSERT INTO t VALUES ('rebuilt')")
        late.execute("SELECT * FROM lost_table")
    with second.transaction() as connection:
        assert connection.execute("SELECT * FROM t").fetchall() == [("rebuilt",)]


def test_many_small_writes_leave_a_small_log(pair, tmp_path):
    for _ in range(300):
        with pair[0].transaction(write=True) as writing:
            writing.execute("INSERT INTO t VALUES (1)")
    assert (tmp_path / "a.sqlite-wal").stat().st_size < 1.1 * 2**20
