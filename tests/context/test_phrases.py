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
    "config/locales/en.yml": "en:\n  beds:\n    full: The bed is full\n",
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
        ('I get "The bed is full." when I sow', "app/views/beds/show.html.erb:1"),
    ],
)
def test_a_quoted_text_leads_through_its_key_to_the_code(garden, question, user):
    text = garden.context(question).text
    assert f"- Shown by its key: {user} " in text
    assert text.count("Shown by its key") == 1


def test_code_that_only_shares_the_words_is_left_out(garden):
    assert "addPot" not in garden.context('where is "Add a Pot" shown?').text


def test_a_text_is_said_to_be_absent_only_while_it_is(repo):
    question, absent = 'where is "Pot added" shown?', "> No line holds `Pot added`"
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
