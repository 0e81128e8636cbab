from dataclasses import replace

from doclea.files.revisions import span_of
from doclea.graph.changes.columns import missing_columns, other_schemas
from doclea.graph.changes.diffs import diff_of
from doclea.graph.changes.reached import Reached
from doclea.graph.changes.related import COMPANION_WEIGHTS, Signals
from doclea.graph.changes.symbols import symbol_changes
from doclea.graph.changes.texts import undefined_keys
from tests.graph.changes.test_breaks import CUT, LEFT, SHOP, found


def test_a_new_key_needs_a_text(changed):
    page = "export const Page = () => [t('pots.title'),\n{}];\n"
    before = {
        "locales/en/common.json": '{"pots": {"title": "Pots", "size_other": "Sizes"}}',
        "locales/de/common.json": '{"pots": {"empty": "Leer"}}',
        "locales/en/pots.json": "{}",
        "page.js": page.format(""),
    }
    after = {
        "page.js": page.format("t('pots.empty'), t('pots.size'), t('pots.' + kind), split('pots.x')"),
        "other.js": "t('a.function.of.its.own');\n",
    }
    ((path, match, reason),) = undefined_keys(changed(before, after))
    assert (path, match.line) == ("page.js", 2)
    assert reason == "asks for the text `pots.empty`, which is not in locales/en/pots.json"


def test_a_new_column_needs_a_migration_where_earlier_ones_had_one(repo, indexed):
    def model(size):
        return {"garden/models.py": "class Pot:\n" + "".join(f"    size{at} = Field()\n" for at in range(size))}

    def missing(files):
        diff = diff_of(indexed(files), span_of(repo.root, None))
        return next(iter(missing_columns(diff, symbol_changes(diff)).items()), None)

    for size in (1, 2):
        repo.write(model(size) | {f"garden/migrations/{size}.py": ""}).commit("Grow")
    plain = "class Search:\n    NEWEST = 1\n    def __init__(self):\n        self.page = 1\n"
    assert missing({path: text + plain for path, text in model(2).items()}) is None
    folder, reason = missing(model(3))
    assert folder == "garden/migrations/"
    assert "`Pot.size2`; one came with 2 of 2 commits to `models.py`" in reason
    assert missing({"garden/migrations/3.py": "pass\n"}) is None


def test_a_review_during_a_scan_reads_the_changed_files_itself(repo, indexed):
    route = "from flask import Flask\napp = Flask(__name__)\n@app.get('/pots')\ndef pots():\n    return {}\n"
    repo.write(SHOP | {"web.py": route.format(1)}).commit("Start")
    stale = indexed({"web.py": ""})
    repo.write(CUT | {"web.py": route.format(2)})
    diff = diff_of(replace(stale, is_behind=True), span_of(repo.root, None))
    assert [(each.item.name, each.status) for each in symbol_changes(diff) if each.item.path == "web.py"] == [
        ("pots", "changed")
    ]
    assert found(diff) == LEFT


def test_what_only_follows_a_rename_is_no_change_and_a_plain_word_is_no_reason(changed):
    def files(name, extra=""):
        return {
            "sums.py": f"def {name}(prices):\n    return sum(price for price in prices if price > 0)\n{extra}",
            "bill.py": f"from sums import {name}\ndef bill():\n    return {name}([])\n",
        }

    others = {"till.py": "from bill import bill\nbill()\n", "lamp.py": "lambda: 0\n", "guide.md": "Call total.\n"}
    diff = changed(files("total") | others, files("add_up", "KEY = lambda: 1\n"))
    changes = symbol_changes(diff)
    assert {each.item.path for each in changes if each.follows_rename} == {"bill.py"}
    reached = Reached(diff, changes)
    assert [diff.after.indexed.graph.node(index).label for index in reached.changed] == ["add_up", "KEY"]
    signals = Signals(diff, changes, reached)
    reasons = {each.path: each.reason for each in signals.ranked(signals.companions(), COMPANION_WEIGHTS, 5)}
    assert "holds `total`, which the change removes" in reasons["guide.md"]
    assert "lamp.py" not in reasons


def test_a_changed_allocator_reaches_those_who_make_its_class_and_not_its_siblings(changed):
    def kind(name, value=0):
        return (
            f"from base import Base\nclass {name}(Base):\n    def __new__(cls):\n        return Base.__new__({value})\n"
        )

    files = {"base.py": "class Base:\n    def __new__(cls): ...\n", "pot.py": kind("Pot"), "bed.py": kind("Bed")}
    diff = changed(files | {"use.py": "from pot import Pot\nPot()\n"}, {"pot.py": kind("Pot", 1)})
    assert list(Reached(diff, symbol_changes(diff)).files) == ["use.py"]


def test_a_column_is_missing_from_the_schemas_of_other_databases(changed):
    table = "CREATE TABLE pots (\n  id INT,\n{}  size INT\n);\n"
    paths = "db/h2/schema.sql", "db/mysql/schema.sql", "db/migrations/1.sql"
    diff = changed(dict.fromkeys(paths, table.format("")), {paths[0]: table.format("  glaze TEXT,\n")})
    assert list(other_schemas(diff, symbol_changes(diff))) == [paths[1]]


def test_a_renamed_method_that_calls_its_old_namesake_is_not_edited_and_neither_is_its_class(changed):
    pot = "class Pot:\n{}    def {}(self, can):\n        can.water(self.soil, self.size * 2)\n"
    (change,) = symbol_changes(changed({"pot.py": pot.format("", "water")}, {"pot.py": pot.format("\n", "soak")}))
    assert (change.status, change.is_edited) == ("renamed", False)


def test_a_stored_class_is_known_by_its_table(changed):
    def model(extra=""):
        fields = f"    glaze: str\n{extra}\n\n"
        return f"class PotForm:\n{fields}class PotBase:\n{fields}class Pot(PotBase): ...\n"

    before = {
        "models.py": model(),
        "db/schema.sql": "CREATE TABLE pots (\n  glaze TEXT\n);\nCREATE TABLE lids (\n  glaze TEXT\n);\n",
        "db/migrations/001.py": "create_table('pots', 'glaze')\n",
        "imports/migrations/other_shop.py": "pots = read('glaze')\n",
    }
    diff = changed(before, {"models.py": model("    rimSize: int\n")})
    assert missing_columns(diff, symbol_changes(diff)) == {
        "db/schema.sql": "`pots` has no column `rim_size`",
        "db/migrations/": "has no new migration for `PotBase.rimSize`; `001.py` has `glaze`",
    }


def test_helpers_are_not_among_the_tests_to_run(changed):
    use = "from pots import fill\n\n\ndef {}():\n    fill()\n"
    before = {"pots.py": "def fill():\n    return 1\n", "tests/test_pots.py": use.format("test_it")}
    diff = changed(before | {"tests/pots.py": use.format("full")}, {"pots.py": "def fill():\n    return 2\n"})
    changes = symbol_changes(diff)
    assert list(Signals(diff, changes, Reached(diff, changes)).tests()) == ["tests/test_pots.py"]


def test_a_name_that_many_files_have_by_custom_ties_only_those_of_one_folder(changed):
    pages = {f"app/{folder}/page.js": "export {};\n" for folder in ("pots", "beds", "rows", "shed")}
    diff = changed(pages | {"app/pots/page.css": "a {}\n"}, {"app/pots/page.js": "export const size = 1;\n"})
    changes = symbol_changes(diff)
    assert list(Signals(diff, changes, Reached(diff, changes)).companions()) == ["app/pots/page.css"]
