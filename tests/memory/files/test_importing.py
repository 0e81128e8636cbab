import json

import pytest

from doclea import DocleaError
from doclea.memory.files.store import MemoryStore
from tests.conftest import Repo


def lines(store):
    return "\n".join(map(json.dumps, store.export()))


def counts(report):
    return report.created, report.replaced, report.skipped


def test_an_older_line_replaces_nothing_unless_asked(store):
    store.import_lines('{"id": "a", "content": "Old.", "updated": "2025-01-01"}\n{"id": "b", "content": "Same."}')
    backup = lines(store) + '\n{"content": "Another."}'
    store.store(id="a", content="New.")
    report = store.import_lines(backup)
    assert (counts(report), report.newer, store.get("a").content) == ((1, 0, 2), ["a"], "New.")
    assert counts(store.import_lines(backup, overwrite=True)) == (0, 1, 2) and store.get("a").content == "Old."


def test_an_edited_file_is_newer_than_its_export_and_an_edited_export_newer_than_the_file(repo, store):
    record = store.store(content="Old.", title="T")[0]
    backup, file = lines(store), repo.root / record.path
    file.write_bytes(file.read_bytes().replace(b"Old.", b"By hand."))
    assert store.import_lines(backup).newer == [record.id] and store.get(record.id).content == "By hand."
    assert counts(store.import_lines(backup.replace("Old.", "In the export."))) == (0, 1, 0)


def test_a_users_values_travel_as_typed(repo, store, settings, tmp_path):
    keys = "ticket: 0123\nversion: 1.10\ncountry: NO\nat: 12:30\nsize: 3\ndone: true\nmore: {on: [007, 1.5]}\n"
    repo.write({".doclea/memories/k.md": f"---\n{keys}content: draft\nformat: markdown\ntype: idea\n---\nBody."})
    (line,) = store.export()
    own = {"ticket": "0123", "version": "1.10", "country": "NO", "at": "12:30", "size": 3, "done": True}
    assert line.items() >= (own | {"more": {"on": ["007", 1.5]}, "content": "Body."}).items()
    assert line["frontMatter"] == {"content": "draft", "format": "markdown", "type": "idea"}
    other = MemoryStore(Repo(tmp_path / "other").root, settings)
    other.import_lines(json.dumps(line))
    assert list(other.export()) == [line]
    assert "\ncontent: draft\n" in (tmp_path / "other/.doclea/memories/k.md").read_text(encoding="utf-8")


def test_personal_memories_are_exported_only_on_request(store):
    store.store(content="Ours.")
    store.store(content="Mine.", scope="personal")
    assert [line["content"] for line in store.export()] == ["Ours."]
    assert {line["content"] for line in store.export(personal=True)} == {"Ours.", "Mine."}


def test_the_reference_memory_servers_file_gives_a_memory_for_each_entity(store):
    graph = [
        {"type": "relation", "from": "Ann", "to": "Billing", "relationType": "works_on"},
        {"type": "entity", "name": "Ann", "entityType": "person", "observations": ["Likes tabs", "Is in Oslo"]},
        {"type": "entity", "name": "UTC", "entityType": "Decision"},
        {"type": "relation", "from": "Billing", "to": "UTC", "relationType": "follows"},
    ]
    text = "\n".join(map(json.dumps, graph))
    assert counts(store.import_lines(text)) == (3, 0, 0)
    assert {each.title: (each.type, each.tags, each.content) for each in store.memories().values()} == {
        "Ann": ("note", ("person",), "Ann (person)\n\n- Ann works on Billing\n- Likes tabs\n- Is in Oslo"),
        "UTC": ("decision", (), "UTC (Decision)"),
        "Billing": ("note", (), "Billing\n\n- Billing follows UTC"),
    }
    assert counts(store.import_lines(text)) == (0, 0, 3)
    for damaged in (text.replace('"to": "UTC", ', ""), text.replace('"name": "UTC"', '"name": ""')):
        with pytest.raises(DocleaError, match=r'Line [34]: Give "type": "entity" with a "name"'):
            store.import_lines(damaged)
