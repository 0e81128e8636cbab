import pytest

from doclea import Project
from doclea.query.phrases import phrase_quoted
from tests.conftest import Repo

FILES = {
    "web/locales/en.json": '{\n  "pots": {\n    "add": "Add a Pot",\n    "hint": "Add a Pot to begin"\n  }\n}\n',
    "web/Pots.vue": "<template><button>{{ $t('pots.add') }}</button></template>\n",
    "web/Hint.vue": "<template><p>{{ $t('pots.hint') }}</p></template>\n",
    "web/pots.js": "export function addPot(pots) {\n  return pots.add(1);\n}\n",
    "lang/en/errors.php": "<?php\nreturn [\n    'dry' => 'You can\\'t water now',\n];\n",
    "app/Can.php": "<?php\nfunction water() {\n    return trans('errors.dry');\n}\n",
    "app/Soil.php": "<?php\nfunction soil() {\n    return ['dry' => trans('weather.dry')];\n}\n",
    "config/locales/en.yml": "en:\n  beds:\n    full: The bed is full\n    age: '%{count} days old'\n",
    "app/views/beds/_age.html.erb": "<%= t('beds.age', count: days) %>\n",
    "tests/test_tools.py": "def test_tool():\n    assert tool_label() == 'Rusty spade'\n",
    "tools.py": "def tool_label(rusty, spade):\n    return f'{rusty} {spade}'\n",
    "app/views/beds/show.html.erb": "<%= t('beds.full') %>\n",
}


@pytest.fixture(scope="module")
def garden(tmp_path_factory):
    with Project.open(Repo(tmp_path_factory.mktemp("garden").resolve()).write(FILES).root) as project:
        yield project


@pytest.mark.parametrize(
    ("question", "user"),
    [
        ('where is "add a pot" shown?', "web/Pots.vue:1"),
        ("“ADD A POT”", "web/Pots.vue:1"),
        ("where does 'You can’t water now!' come from", "app/Can.php:3"),
        ("where is '12 days old' made?", "app/views/beds/_age.html.erb:1"),
        ('I get "The bed is full." when I sow', "app/views/beds/show.html.erb:1"),
    ],
)
def test_a_quoted_text_leads_through_its_key_to_the_code(garden, question, user):
    text = garden.context(question).text
    assert f"- Shown by its key: {user} " in text
    assert text.count("Shown by its key") == 1


def test_a_catalog_on_one_line_gives_the_same_key_despite_a_no_break_space(repo):
    catalog = '{"pots":{"add":"Add a\u00a0Pot","hint":"Begin"}}'
    with Project.open(repo.write(FILES | {"web/locales/en.json": catalog}).root) as project:
        text = project.context('where is "add a pot" shown?').text
    assert ("by its key: web/Pots.vue" in text, "Hint.vue" in text) == (True, False)


def test_code_that_only_shares_the_words_is_left_out(garden):
    assert "Shown by its key" in garden.context('rename the "Pot" label').text
    assert "addPot" not in garden.context('where is "Add a Pot" shown?').text


def test_an_example_in_a_test_does_not_displace_the_code_that_makes_it(garden):
    assert "def tool_label" in garden.context('where is "Rusty spade" made?').text


def test_a_text_is_said_to_be_absent_only_while_it_is(repo):
    question, absent = 'where is "Pot added" shown?', "> No line of code or of a document holds the words `Pot added`."
    with Project.open(repo.write(FILES).root) as project:
        assert absent in project.context(question).text
        assert absent not in project.context(question, filters={"paths": ["web/**"]}).text
        repo.write({"locale/de.po": 'msgid "Pot added"\n'})
        assert "`Pot added` is on 1 line" in project.context(question).text


@pytest.mark.parametrize(
    "question", ['how does the "dark mode" work?', "where is the user's and the admin's page", 'where is "save" called']
)
def test_a_topic_or_a_name_is_no_text_on_the_screen(question):
    assert phrase_quoted(question) is None


@pytest.fixture(scope="module")
def shed(tmp_path_factory):
    files = {
        "app.py": "import os\nimport requests\nfrom flask import Flask\napp = Flask(__name__)\n"
        "@app.get('/beds/<name>/plan')\ndef drawing(name):\n    return requests.get(os.environ['SHED_HOST'])\n"
        "@app.get('/<one>/<two>/<three>')\ndef anything(one, two, three):\n    return ''\n",
        "plans.py": "class Bed:\n    requests = 0\ndef plan_bed(bed: Bed):\n    return bed.requests\n",
        ".env.example": "SHED_HOST=localhost\nSHED_DOOR_WIDTH=2\n",
        "doors.py": "def door_width(settings):\n    return settings.with_prefix('shed')\n",
        "web/pages/tools/rake.vue": "<template><p>Nothing</p></template>\n",
        "web/rake.js": "export function rakeTools() {}\n",
    }
    with Project.open(Repo(tmp_path_factory.mktemp("shed").resolve()).write(files).root) as project:
        yield project


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("I get a blank page on https://shed.example.com/beds/north/plan?x=1", "drawing"),
        ("which page is at /tools/rake", "rake.vue"),
    ],
)
def test_a_url_in_a_sentence_names_its_handler_or_its_page(shed, question, first):
    assert shed.context(question).text.partition("### Code: ")[2].partition("\n")[0].endswith(first)


def test_the_address_of_another_site_names_no_route_that_takes_anything(shed):
    assert "Code: anything" not in shed.context("planning a bed fails, as in https://example.com/shed/issues/7").text


def test_a_setting_in_a_sentence_gets_its_lines(shed):
    assert ".env.example:1 " in shed.context("the plan is empty when SHED_HOST has a port").text


def test_a_setting_that_no_code_spells_keeps_the_code_that_search_finds(shed):
    assert "def door_width" in shed.context("where is SHED_DOOR_WIDTH configured?").text


def test_a_library_is_not_the_field_of_its_name(shed):
    text = shed.context("where do we use the requests library?").text
    assert "`requests` is on 2 lines in 1 file." in text
    assert "plans.py" not in text


def test_a_library_s_class_is_not_taken_for_a_field_in_another_case(repo):
    files = {
        "http.py": "class Request:\n    user: int\n",
        "views.py": "from django.contrib.auth.models import User\ndef close():\n    User.objects.all().delete()\n",
    }
    with Project.open(repo.write(files).root) as project:
        text = project.context("what breaks if I change User").text
        assert "`User` is on 2 lines in 1 file." in text
        assert "Request.user" not in text
        assert "`Request.user` http.py:2" in project.context("what breaks if I change `user`").text
