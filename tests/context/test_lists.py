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
