import pytest

from doclea.text.database_queries import is_write, queries_in, repository_calls


@pytest.mark.parametrize(
    ("line", "writes"),
    [
        ("return d.DB.Create(pot).Error", True),
        ('err := db.Where("id = ?", id).First(&pot).Error', False),
        ("$pot->update(Request::validate([]));", True),
        ("$pot->restore();", True),
        ("return store.client.pot.findMany();", False),
        ("return store.client.pot.create({ data });", True),
    ],
)
def test_a_library_s_query_reads_or_writes(line, writes):
    assert (queries_in(["", line]), is_write(line)) == ([1], writes)


def test_other_calls_of_those_names_are_no_queries():
    assert not queries_in(["client.messages.create({ model });", "$this->update($pot);", "os.Create(path)"])


def test_a_reference_to_a_repository_s_method_calls_it():
    assert repository_calls("final PotRepository pots;", ["id.flatMap(pots::findById);"]) == [0]
