from doclea.files.stamps import let_stamps_settle
from doclea.files.tree import FileTree
from doclea.graph.store.words import TextFiles


def test_a_search_gives_the_same_while_the_index_is_behind_or_damaged(repo, code_index, tmp_path):
    def candidates():
        texts = TextFiles(code_index.words, FileTree(repo.root).poll())
        assert sorted(texts.holding(["max_load"])["max_load"]) == texts.that_may_hold("max_load")
        return texts.that_may_hold("max_load")

    files = {
        "a.py": "max_load = 1",
        "b.py": "max_loads = 1",
        "guide.md": "max_load",
        "de.po": "x",
        ".env": "max_load=1",
    }
    repo.write(files | {"app.min.js": "f(max_load)"})
    assert candidates() == ["a.py", "app.min.js", "guide.md"]

    let_stamps_settle()
    list(code_index.update())
    assert candidates() == ["a.py", "app.min.js", "guide.md"]

    repo.write({"de.po": "max_load", "guide.md": "Nothing"})
    assert candidates() == ["a.py", "app.min.js", "de.po"]

    code_index.words.close()
    (database,) = (tmp_path / "scanned").glob("words-*.sqlite")
    database.write_bytes(b"damaged" * 5000)
    assert candidates() == ["a.py", "app.min.js", "de.po"]
