import random

import pytest

from doclea.files.tree import FileTree
from doclea.graph.languages.schemas.ddl import builder_steps, sql_steps
from doclea.graph.relations.migrations import migrated

SQL = {
    "migrations/1.up.sql": "CREATE TABLE pots (\n  id int, -- a key, of course\n  note text DEFAULT 'a, b',\n"
    "  size decimal(4, 1),\n  old int,\n  PRIMARY KEY (id)\n);\ncreate table trays (id int);\n",
    "migrations/1.down.sql": "DROP TABLE pots;\n",
    "migrations/2.sql": "-- +goose Up\nALTER TABLE pots ADD COLUMN IF NOT EXISTS `key` text, DROP COLUMN old,\n"
    "  ADD CONSTRAINT one UNIQUE (id), ALTER size DROP NOT NULL;\nALTER TABLE pots RENAME note TO remark;\n"
    "-- +goose Down\nALTER TABLE pots DROP COLUMN remark;\n",
    "migrations/10.sql": "CREATE TABLE new_trays (id int, cells int);\nDROP TABLE trays;\n"
    "ALTER TABLE new_trays RENAME TO trays;\nCREATE TABLE IF NOT EXISTS trays (id text);\n"
    "ALTER TABLE trays CHANGE cells holes bigint;\n",
}
KNEX = {
    "db/start.js": 'await knex.schema.createTable("pots", (table) => {\n  table.increments("id");\n'
    '  table\n    .string("note")\n    .nullable();\n  table.integer("old");\n  table.index("note");\n});\n',
    "db/knex_migrations/1.js": 'exports.up = (knex) => knex.schema\n  .createTable("trays", (t) => { t.text("a"); })\n'
    '  .table("pots", (t) => { t.dropColumn("old"); t.renameColumn("note", "remark"); });\n'
    'exports.down = function (knex) { return knex.schema.dropTable("trays"); };\n',
}
LARAVEL = {
    f"database/migrations/{number}.php": "<?php\nuse Illuminate\\Support\\Facades\\Schema;\n"
    f"return new class {{\n  function down() {{ Schema::drop('pots'); }}\n  function up() {{ {body} }}\n}};\n"
    for number, body in enumerate(
        [
            "Schema::create('jars', function ($table) { $table->id(); $table->timestamps(); $table->text('a'); });",
            "Schema::rename('jars', 'pots');",
            "Schema::table('pots', function ($table) { $table->dropTimestamps(); $table->dropColumn(['a']); });",
        ]
    )
}


@pytest.fixture
def replay(repo, scanned, code_index):
    def replay(files):
        scanned(files)
        tables = migrated(code_index.words.at(FileTree(repo.root).poll()), lambda path: True)
        return {table.name: list(table.columns.values()) for table in tables}

    return replay


def test_sql_is_replayed_forwards_and_by_number(replay):
    pots = ["id int", "size decimal(4, 1), then DROP NOT NULL", "`key` text", "remark text DEFAULT 'a, b'"]
    assert replay(SQL) == {"pots": pots, "trays": ["id int", "holes bigint"]}


def test_sql_inside_code_ends_with_its_string_and_a_teardown_drops_nothing(replay):
    code = "run('CREATE TABLE pots (id int)')\nrun(\"ALTER TABLE pots ADD size int\", commit=True)\n"
    assert replay({"store.py": code + "def reset():\n    run('DROP TABLE pots')\n"}) == {"pots": ["id int", "size int"]}


def test_a_builder_s_history_goes_before_a_shorter_one_in_sql(replay):
    tables = replay(KNEX | {"db/old_migrations/1.sql": "CREATE TABLE jars (id int);\n"})
    assert tables == {"pots": ['increments("id")', 'string("remark").nullable()'], "trays": ['text("a")']}


def test_laravel_s_columns_without_names_come_and_go(replay):
    assert replay(LARAVEL) == {"pots": ["id()"]}


@pytest.mark.parametrize("seed", range(5))
def test_the_steps_of_any_text_are_in_order_and_inside_it(seed):
    chance = random.Random(seed)
    pieces = " ".join((SQL | KNEX | LARAVEL).values()).split(" ")
    for _ in range(100):
        starts = chance.choices(range(len(pieces)), k=12)
        text = " ".join(word for start in starts for word in pieces[start : start + chance.randrange(12)])
        for read in (sql_steps, builder_steps):
            offsets = [step.offset for step in read(text)]
            assert offsets == sorted(offsets)
            assert all(0 <= offset < len(text) for offset in offsets)
