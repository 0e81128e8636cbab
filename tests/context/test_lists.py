import pytest

from doclea import Project
from tests.conftest import Repo

FILES = {
    "garden/models.py": "from django.db import models\n"
    "class Dated(models.Model):\n    made = models.DateField()\n    class Meta:\n        abstract = True\n"
    "class SeedPacket(Dated):\n    LARGE = 9\n    size = models.IntegerField()\n"
    "    def __init__(self):\n        self.cache = {}\n",
    "garden/search.py": "class Search:\n    def __init__(self):\n        self.size = 1\n"
    "def one(search: Search):\n    return search.size\ndef two(search: Search):\n    return search.size\n",
    "garden/management/commands/__init__.py": "",
    "garden/management/commands/sow.py": "def handle():\n    pass\n",
    "garden/chat/commands/greet.py": "def greet():\n    pass\n",
    "garden/WaterCommand.java": "class WaterCommand {}\n",
    "garden/help.py": "def list_commands():\n    return []\n",
    "db/migrations/1_command.sql": "CREATE TABLE hoses (id int, feet int);\nCREATE TABLE project (title text);",
    "db/migrations/2.sql": "ALTER TABLE hoses RENAME COLUMN feet TO metres;\n",
    "garden/settings.py": 'import os\nURL = os.environ["GARDEN_URL"]\nLENGTH = env_int(\n    "HOSE_LENGTH")\n'
    '# os.getenv("OLD_NAME")\nos.environ["TZ"] = "UTC"\n',
    "garden/agent.rb": 'def agent(request)\n  request.env["HTTP_USER_AGENT"]\nend\n',
    "web/serve.js": "listen(process.env.PORT);\n",
    "web/app/api/pots/route.ts": "export function GET() {}\n",
    "web/app/login/route.ts": "export function POST() {}\n",
    "web/package.json": '{"dependencies": {\n  "vue-router": "^4.0.0", "plugin-vue": "5",\n  "vue": "~3.5.1"\n}}',
    "requirements.txt": "# Django 4 is too old.\nDjango[argon2]==5.1\ndjango-filter==24.1\n",
    "Dockerfile": "FROM python:3.13-slim\nRUN python manage.py check\n",
    "Gemfile.lock": "rails (8.0.1)\n",
    "db/schema.rb": 'ActiveRecord::Schema.define do\n  create_table "trays", force: :cascade do |t|\n'
    '    t.integer "cells"\n    t.index ["cells"]\n  end\nend\n',
}


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    with Project.open(Repo(tmp_path_factory.mktemp("garden").resolve()).write(FILES).root) as project:
        yield project


def test_a_model_has_its_own_fields_and_those_of_its_bases(garden):
    text = garden.context("what columns does the seed packets table have?").text
    assert "`SeedPacket` garden/models.py:6 declares 2 fields." in text
    assert text.endswith("- `size = models.IntegerField()`\n- `made = models.DateField()`")


def test_rails_has_its_columns_in_its_schema(garden):
    text = garden.context("list the columns of the tray table").text
    assert "`trays` db/schema.rb:2 declares 1 column." in text
    assert text.endswith('- `integer "cells"`')


def test_a_field_is_first_that_of_a_model(garden):
    assert "`Search.size` garden/search.py:3 has" in garden.context("what breaks if I remove `size`?").text
    assert "`SeedPacket.size` garden/models.py:8 has" in garden.context("what breaks if I remove the size field?").text


def test_a_kind_of_file_is_listed_from_the_folders_of_its_name(garden):
    assert "3 files. These" in garden.context("which commands exist?").text
    text = garden.context("list the management commands").text
    assert "1 file of 3" in text
    assert "- garden/management/commands/sow.py" in text
    assert "def list_commands" in garden.context("list all commands").text
    assert "Files" not in garden.context("which jobs are there?").text


def test_the_columns_of_a_table_that_only_migrations_know(garden):
    text = garden.context("what columns does the hoses table have?").text
    assert "`hoses` db/migrations/1_command.sql:1 has 2 declarations of columns. These are what the migrations" in text
    assert text.endswith("- `id int`\n- `metres int`")


def test_environment_variables_are_listed_where_code_reads_them(garden):
    text = garden.context("which env vars can I set?").text
    assert "3 environment variables. " in text
    assert "narrowed" not in text
    for line in ("`GARDEN_URL` garden/settings.py:2", "`HOSE_LENGTH` garden/settings.py:4", "`PORT` web/serve.js:1"):
        assert f"- {line}" in text
    assert "1 environment variable of 3" in garden.context("which environment variables are there for the hose?").text


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("which version of django do we use?", "requirements.txt:2 `Django[argon2]==5.1`"),
        ("what's the Vue version?", 'web/package.json:3 `"vue": "~3.5.1"`'),
        ("what python version do I need", "Dockerfile:1 `FROM python:3.13-slim`"),
        ("version of rails", "Gemfile.lock:1 `rails (8.0.1)`"),
    ],
)
def test_a_version_is_found_in_whatever_gives_it(garden, question, line):
    text = garden.context(question).text
    assert text.endswith(f"has a version in 1 file.\n- Given: {line}")
    assert "```" not in text


def test_no_list_stands_for_the_routes_that_lack_something_or_need_it(garden):
    assert "2 routes, in" in garden.context("which routes are there in this app?").text
    for question in ("which routes need no login?", "which endpoints don't check the login?"):
        assert "Routes" not in garden.context(question).text
    text = garden.context("which routes need size?").text
    assert "`Search.size`" not in text
    assert "not narrowed down" in text or "Routes" not in text


def test_a_route_whose_handler_says_nothing_is_listed_with_its_file(garden):
    assert "- `GET /api/pots` web/app/api/pots/route.ts:1" in garden.context("list the routes").text


def test_routes_that_hold_a_claim_s_word_are_not_passed_off_as_its_answer(garden):
    assert "names alone" not in garden.context("which routes are there for login?").text
    assert "They are chosen by their names alone." in garden.context("which routes are login only?").text


def test_a_table_may_be_called_project(garden):
    assert "- `title text`" in garden.context("what columns does the project table have?").text


def test_only_the_budget_cuts_a_list_that_is_the_whole_question(repo):
    routes = "".join(f'@app.get("/beds/{number}")\ndef bed_{number}():\n    pass\n' for number in range(70))
    with Project.open(repo.write({"app.py": f"from flask import Flask\napp = Flask(__name__)\n{routes}"}).root) as beds:
        assert beds.context("list all routes").text.count("- `GET /beds/") == 70
        short = beds.context("list all routes", token_budget=300).text
        assert "70 routes" in short
        assert short.count("- `GET /beds/") > 10
        assert short.endswith("[...]")
