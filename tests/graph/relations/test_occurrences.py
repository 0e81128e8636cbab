"""No file that grep would find is missing from an answer."""

import random
import re

import pytest

from doclea.budget.tokens import count_tokens
from doclea.files.locales import translations
from doclea.graph.relations.holders import holder_lines
from doclea.graph.relations.keys import key_uses
from doclea.graph.store.words import matches_in
from tests.graph.relations.test_description import told

NAMES = ["fold", "fold_up", "unfold", "Fold"]
FORMS = [
    "{}()", "x = {}", "a.{}(1)", "# {}", "'{}'", "from lib import {}", "{}s", "_{}", "{}-x", "${}", "é{}é",
    "{{{{ {} }}}}", "{}_2 {}", "pass",
]  # fmt: skip
SUFFIXES = ["py", "js", "vue", "html", "md", "yml", "min.js", "csv", "lock", "unknown"]


def keyed(project, key):
    found = key_uses(project.graph, project.texts, project.allowed, key)
    return [found.summary, *holder_lines(found.holders, 12)]


@pytest.mark.parametrize("seed", range(2))
def test_answers_name_the_files_that_git_grep_finds_and_count_its_lines(reported, repo, seed):
    choose = random.Random(seed).choice
    files = {
        f"d{number % 3}/f{number}.{choose(SUFFIXES)}": "".join(
            choose(FORMS).format(*[choose(NAMES)] * 2) + choose(["\n", "\r\n"]) for _ in range(3)
        )
        for number in range(40)
    }
    project = reported(files | {"lib.py": "".join(f"def {name}(): pass\n" for name in NAMES)})
    for name in NAMES:
        lines = repo.git("grep", "--untracked", "-wn", name).strip().split("\n")
        expected = {line.partition(":")[0] for line in lines}
        listed = keyed(project, name)
        assert f"is on {len(lines)} lines in {len(expected)} files" in listed[0]
        for text in ("\n".join(listed), *(told(project, f"lib.py:{name}", way) for way in ("callers", "impact"))):
            assert set(re.findall(r"d\d/f\d+\.[\w.]+|lib\.py", text)) == expected


def test_each_line_is_told_for_what_it_is(reported):
    project = reported({
        "tint.py": "def tint(): ...",
        "use.py": "from tint import tint\ndef paint():\n    tint()\n",
        "other.py": "def tint(): ...\ntint()",
        "settings.py": "HOOKS = ['some.tint']\nX = 1  # tint it",
        "page.unknown": "<b :color=\"tint\">",
        "hooks.yml": "run: tint",
        "guide.md": "Call tint.",
        "bundle.min.js": "a=1;" * 500 + "tint(a);" + "b=2;" * 500,
        ".env": "tint=1",
    })  # fmt: skip
    text = told(project, "tint.py:tint", "callers")
    assert "Its name is on 8 more lines in 6 files: 1 possible use, 5 mentions, 2 of another symbol." in text
    assert "- Possibly top-level code page.unknown:1" in text
    rest = text.partition("## Its name elsewhere\n")[2]
    assert re.findall(r"^- ([\w ]+): ([\w.]+:[\d,]+)", rest, re.M) == [
        ("In a string", "settings.py:1"),
        ("In settings or data", "bundle.min.js:1"),
        ("In settings or data", "hooks.yml:1"),
        ("In a comment", "settings.py:2"),
        ("In a document", "guide.md:1"),
        ("Another symbol of this name", "other.py:1,2"),
    ]
    assert re.search(r"bundle.min.js:1 `\.\.\..*a=1;tint\(a\);b=2", rest)


def test_a_word_of_a_page_or_of_a_style_s_name_is_no_possible_use(reported):
    page = '<p>Fill in the form and save the rest.</p>\n<i class="icon-save"></i>\n<b onclick="go and save it">\n'
    text = told(reported({"forms.py": "def save(): ...", "page.twig": page}), "save", "callers")
    assert re.findall(r"^- (Possibly|In a document|In other code).* page.twig:(\d)", text, re.M) == [
        ("Possibly", "3"),
        ("In other code", "2"),
        ("In a document", "1"),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"hat.py": "class Hat(Model): ...", "use.py": "from hat import Hat\ndef wear():\n    Hat.objects.all()\n"},
        {"hat.rb": "class Hat < Base\nend", "use.rb": "def wear\n  Hat\n    .where(size: 1)\nend\n"},
        {"Hat.php": "<?php class Hat extends Model {}", "use.php": "<?php function wear() { Hat::query(); }"},
        {
            "hat.js": "export class Hat extends M {}",
            "use.js": "import {Hat} from './hat';\nconst wear = () => Hat.all();",
        },
    ],
)
def test_a_class_is_used_where_a_library_s_method_is_called_on_it(reported, files):
    text = told(reported(files), "Hat", "callers")
    assert "## Other uses\n- `wear` use." in text
    assert "Possibl" not in text


def test_every_file_is_named_before_the_lists_grow_and_counted_when_there_is_no_room(reported):
    users = {f"app/u{n}.py": "from hub import hub\n" + f"def f{n}(): hub()\n" for n in range(130)}
    project = reported(users | {f"docs/p{n}.md": "hub" for n in range(130)} | {"hub.py": "def hub(): ..."})
    for budget, are_all_named in ((2500, True), (500, False)):
        text = told(project, "hub", "callers", budget=budget)
        named = set(re.findall(r"app/u\d+\.py|docs/p\d+\.md", text))
        assert count_tokens(text) <= budget
        assert (len(named) == 260) is are_all_named
        assert are_all_named or f"- ... and {260 - len(named)} more files: 130 in docs/" in text


def test_a_key_has_its_definition_first_and_its_translations_on_one_line(reported):
    nested = '{\n  "cart": {\n    "pay-now": "%s"\n  },\n  "bill": {\n    "pay-now": "x"\n  }\n}'
    locales = {f"lang/{tag}.json": nested % tag for tag in ("de-DE", "en-US", "fr-FR")}
    project = reported(locales | {"app.js": "t('cart.pay-now')\nt('cart.pay-nowhere')"})
    assert keyed(project, "cart.pay-now") == [
        "`cart.pay-now` is on 4 lines in 4 files.",
        '- Defined: lang/en-US.json:3 `"pay-now": "en-US"`, and 2 translations (de-DE.json, fr-FR.json)',
        "- Code: app.js:1 `t('cart.pay-now')`",
    ]


def test_only_languages_are_folded():
    po = [f"app/locale/{tag}/LC_MESSAGES/django.po" for tag in ("de", "en")]
    assert translations([*po, "lang/db.json", "lang/ui.json", "src/en.py", "src/de.py"]) == [po[::-1]]


def test_a_word_is_found_after_a_longer_one_and_once_on_a_line():
    assert [match[::2] for match in matches_in("aa a a\n\nba\na", "a")] == [(1, 3), (4, 0)]


def test_a_secret_is_neither_found_nor_quoted(reported):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "x9Y8z7"
    project = reported({"deploy.yml": f"UPLOAD_TOKEN: {token}\n", ".env.example": "# hunter2\nUPLOAD_TOKEN=hunter2"})
    assert "- Settings and data: .env.example:2 `UPLOAD_TOKEN=`" in keyed(project, "UPLOAD_TOKEN")
    assert key_uses(project.graph, project.texts, project.allowed, "hunter2") is None
    assert token not in "\n".join(keyed(project, "UPLOAD_TOKEN"))
    assert key_uses(project.graph, project.texts, project.allowed, token) is None
