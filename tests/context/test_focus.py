"""An answer holds what the question is about, and little else."""

import re

import pytest

from doclea import Project
from doclea.files.roles import Role
from doclea.memory.sources.translations import possible_originals


@pytest.fixture
def opened(repo):
    with Project.open(repo.root) as project:
        yield project


def code(answer):
    return {entry.code.name: entry for entry in answer.evidence if entry.code}


def insights(answer):
    return answer.text.partition("## Knowledge Graph Insights")[2]


def test_filters_narrow_insights(scanned):
    broad = "what are the main parts of this project?"
    assert "auth" in insights(scanned.context(broad))
    narrowed = insights(scanned.context(broad, filters={"paths": "web"}))
    assert "Part: web/cart.ts" in narrowed
    assert "Part: shop" not in narrowed
    assert "short-lived tokens" in insights(scanned.context("validate_token"))
    assert "short-lived tokens" not in scanned.context("validate_token", filters={"type": "note"}).text
    asked = "why signed tokens rather than server sessions"
    assert "Around shop/auth" in insights(scanned.context(asked))
    assert "shop/auth" not in insights(scanned.context(asked, filters={"excludePaths": "shop/auth"}))


def test_the_words_that_frame_a_question_do_not_hide_its_subject(repo, opened):
    repo.write(
        {
            "pages.py": "def render(name):\n    return TEMPLATES[name].layout\n",
            "notes.py": "def remark():\n    # What happens here goes wrong, as someone will understand.\n    pass\n",
        }
    )
    answer = opened.context("what happens to the layout of templates, and what goes wrong for someone?")
    assert code(answer)["render"].included
    assert not code(answer)["remark"].included


def test_a_filter_that_names_the_file_lowers_the_bar_for_its_code(scanned):
    asked, there = "which country breaks the quarterly spreadsheet", {"paths": "shop/billing/taxes.py"}
    assert not scanned.context(asked).metadata.kag_sections
    assert "def vat_for" in scanned.context(asked, filters=there).text
    assert not scanned.context("how long should sourdough rise", filters=there).metadata.kag_sections


def test_the_projects_name_means_a_symbol_only_where_it_is_not_the_actor(repo, opened):
    repo.write({"core.py": "class Repo:\n    pass\n", "parcels.py": "def weigh(parcel):\n    return parcel.grams\n"})
    assert "class Repo" not in opened.context("how does repo weigh things").text
    assert "class Repo" in opened.context("what is the Repo class").text


def test_the_function_that_the_best_hits_all_call_gains_by_it(repo, opened):
    callers = "".join(
        f"def handle_{kind}_error(error):\n    handler = _lookup(error)\n    return handler(error)\n\n"
        for kind in ("http", "user", "fatal")
    )
    lookup = "def _lookup(problem):\n    return TABLE[type(problem)]  # The handler.\n"
    repo.write({"errors.py": f"from table import _lookup\n\n{callers}", "table.py": lookup})
    repo.write({"shelf.py": lookup.replace("_lookup", "_unused")})
    found = code(opened.context("how is an error handler chosen"))
    assert found["_lookup"].signals["neighbours"] > 0
    assert found["_lookup"].relevance > found["_unused"].relevance


def test_a_test_comes_first_only_when_tests_are_asked_for(repo, opened):
    checks = "".join(f"    assert gzip_level(header_{n}) == 'deflate brotli negotiation'\n" for n in range(4))
    repo.write(
        {
            "squeeze.py": "def negotiate(header):\n    return 'brotli' in header or 'deflate' in header\n",
            "tests/test_brotli_negotiation.py": f"def test_deflate_brotli_negotiation():\n{checks}",
        }
    )
    title = "test_deflate_brotli_negotiation"
    assert next(iter(code(opened.context("deflate brotli negotiation")))) == "negotiate"
    assert next(iter(code(opened.context("tests for deflate brotli negotiation")))) == title


def test_a_name_that_a_whole_folder_defines_is_quoted_once_and_counted(repo, opened):
    tongues = ["be", "bg", "cs", "da", "fi", "he", "km", "ms", "pl", "pt"]
    repo.write({f"locales/{tag}.py": f"def error_text(code):\n    return '{tag}' + code\n" for tag in tongues})
    answer = opened.context("where does the text of an error come from")
    assert answer.text.count("def error_text") == 1
    assert "Also defined in 9 other files of its folder." in answer.text
    assert 2 < answer.text.count("### Code: error_text") < len(tongues)


def test_one_of_a_sync_and_async_pair_is_quoted(repo, opened):
    body = (
        "    request = build_request(method, url, headers, cookies, timeout)\n"
        "    response = AWAITtransport.handle(request, follow_redirects)\n"
        "    return response.raise_for_status()\n"
    )
    sync, awaited = (f"def send_request(method, url):\n{body.replace('AWAIT', word)}" for word in ("", "await "))
    repo.write({"client.py": f"{sync}\n\nasync {awaited.replace('send_request', 'asend_request')}"})
    text = opened.context("where is a request sent and its status raised").text
    assert text.count("raise_for_status()") == 1
    assert "Much like `" in text


def test_weak_matches_are_marked_and_few_and_give_way_to_a_decision(repo, opened):
    repo.write({f"part{n}.py": f"def resize_image_{n}(image):\n    return image.scale({n})\n" for n in range(12)})
    asked = "where is a picture shrunk?"
    answer = opened.context(asked)
    assert answer.metadata.weak
    assert re.search(r"matches are weak.*nearest words: image", answer.text)
    assert 0 < answer.metadata.kag_sections <= 5
    assert opened.context(asked, token_budget=100).metadata.weak
    sure = opened.context(asked, keywords=["resize", "image", "scale"])
    assert (sure.metadata.weak, "weak" in sure.text) == (False, False)
    opened.store("We decided that pictures are made smaller for phones, to save data.", type="decision")
    assert not opened.context("why did we decide that pictures are made smaller for phones?").metadata.kag_sections


def test_a_word_that_only_an_import_holds_is_not_off_topic(repo, opened):
    repo.write(
        {"orders.py": "import sqlite3\n\nfrom prices import total\n", "prices.py": "def total():\n    return 1\n"}
    )
    assert "import sqlite3" in opened.context("where do we use sqlite3?").text
    assert "Nothing relevant" in opened.context("where do we use sourdough?").text


def test_ten_like_memories_do_not_outrank_the_code_that_answers(project):
    for n in range(10):
        project.store(f"On day {n} we talked about how the signature of a token is checked, and changed nothing.")
    answer = project.context("how is the signature of a token checked")
    assert "validate_token" in [entry.title for entry in sorted(answer.evidence, key=lambda entry: entry.rank)[:3]]
    assert "def validate_token" in answer.text


def test_a_keyword_that_the_project_lacks_does_no_harm(scanned):
    def shown(**options):
        answer = scanned.context("where is the signature of a token checked", **options)
        return answer.metadata.weak, next(iter(code(answer)))

    assert (
        shown() == shown(keywords=["xylophone"]) == shown(keywords=["xylophone", "token"]) == (False, "validate_token")
    )


def test_visible_text_leads_to_the_code_that_uses_its_key(repo, opened):
    texts = '{\n  "nag": "Your basket is about to expire",\n  "hi": "Welcome back, dear guest"\n}\n'
    views = {
        f"{name}.js": f"export function {name}(t) {{\n  return box(t('msg.{key}'));\n}}\n"
        for name, key in (("one", "hi"), ("two", "nag"))
    }
    repo.write({"locales/en.json": texts, **views})
    found = code(opened.context("where do we tell people that their basket is about to expire"))
    assert found["two"].included
    assert found["two"].signals["visible_text"] > 0


def test_a_large_budget_cuts_nothing_relevant_and_adds_near_misses(repo, opened):
    methods = "".join(f"    def step_{n}(self):\n        return self.ledger.post({n})\n\n" for n in range(60))
    repo.write({"books.py": f"class Ledger:\n{methods}", "audit.py": "def audit(ledger):\n    return ledger.sums\n"})
    usual, large = (opened.context("Ledger", token_budget=budget) for budget in (4000, 120_000))
    assert "Members: " in usual.text
    assert methods.rstrip() in large.text
    assert code(large)["audit"].relevance > code(usual)["audit"].relevance


def test_a_cut_table_keeps_the_row_that_was_asked_for_on_a_line_of_its_own(repo, opened):
    rows = [f"| option{n} | Sets the colour of the header, for the layout that has the number {n} |" for n in range(60)]
    rows[37] = "| throttle | Limits how often a client may call |"
    repo.write({"README.md": "# Options\n\n" + "\n".join(rows) + "\n"})
    lines = opened.context("throttle header colour layout", token_budget=150).text.split("\n")
    assert rows[37] in lines
    assert all(line in rows for line in lines if "|" in line)


def test_a_long_commit_message_is_cut(repo, opened):
    repo.write({"a.py": ""}).commit("Refuse invalid status codes\n\n" + "* fix the invalid status test again\n\n" * 60)
    assert 0 < opened.context("why refuse invalid status codes").text.count("* fix") < 25


def test_a_translation_is_shown_only_for_words_that_its_original_lacks(repo, opened):
    command = "```sh\npip install widget\nwidget serve --port 80\n```\n"
    repo.write(
        {
            "README.md": f"# Setting up\n\nRun this.\n\n{command}",
            "README.es.md": f"# Instalación\n\nEjecuta esto.\n\n{command}",
            "README.de.md": f"# Einrichtung\n\nFühre das aus.\n\n{command}",
            "notes.fr.md": f"# Mise en place\n\nLance ceci.\n\n{command}",
        }
    )

    def paths(query, **options):
        return {entry.memory.path for entry in opened.context(query, **options).evidence if entry.memory}

    assert paths("widget serve port") == {"README.md", "notes.fr.md"}
    assert paths("instalación de widget serve") >= {"README.es.md"}
    assert paths("widget serve port", filters={"paths": "README.de.md"}) == {"README.de.md"}


@pytest.mark.parametrize(
    ("path", "original"),
    [
        ("README.zh-CN.md", "README.md"),
        ("README_ko.md", "README_EN.md"),
        ("translations/README-pt_BR.md", "README.md"),
        ("docs/ja/guide/start.md", "docs/en/guide/start.md"),
        ("docs/i18n/zh-Hans/start.md", "docs/start.md"),
        ("docs/guide.md", None),
        ("docs/audit/README.md", None),
    ],
)
def test_possible_originals(path, original):
    assert original in possible_originals(path) if original else not possible_originals(path)


@pytest.mark.parametrize("wording", ["why is {} like this?", "how does {} work", "explain {}"])
@pytest.mark.parametrize("name", ["should_strip_auth", "should_strip_auth?"])
def test_a_name_that_is_the_only_subject_comes_before_a_file_named_like_a_part_of_it(repo, opened, wording, name):
    body = "".join(f"  strip(auth) if should(auth, {n})\n" for n in range(30))
    callers = {f"use{n}.rb": f"def use{n}\n  basic_auth(1)\nend\n" for n in range(5)}
    sessions = f"class Session\n  def {name}\n    true\n  end\nend\n"
    repo.write({"auth.rb": f"def basic_auth(auth)\n{body}end\n", "sessions.rb": sessions, **callers})
    assert next(iter(code(opened.context(wording.format(name))))) == name


def test_a_catalog_that_is_written_as_code_leads_to_its_users_too(repo, opened):
    texts = {"nag": "Your basket is about to expire", "hi": "Welcome back", "bye": "See you"}
    catalog = "<?php\nreturn [\n" + "".join(f"    '{key}' => '{text}', \n" for key, text in texts.items()) + "];\n"
    parser = "export function parse(text) {\n  const kinds = {\n    tag: 'open',\n  };\n  return kinds[text];\n}\n"
    user = "<?php\nfunction remind() {\n    return box(trans('msg.nag'));\n}\n"
    repo.write({"lang/en/msg.php": catalog, "lang/go/parser.js": parser, "app/remind.php": user})
    found = code(opened.context("where do we tell people that their basket is about to expire"))
    assert found["remind"].signals["visible_text"] > 0
    roles = {file.path: file.role for file in opened.snapshot().graph.files}
    assert (roles["lang/en/msg.php"], roles["lang/go/parser.js"]) == (Role.DATA, Role.SOURCE)


def test_a_reason_on_record_is_not_called_weak_for_want_of_code(repo):
    with Project.open(repo.write({"app.py": "def rows():\n    return []\n"}).root) as project:
        project.store(content="Rows are never deleted, because the audit needs them.", type="decision")
        answer = project.context("why are rows never deleted")
    assert "the audit needs them" in answer.text
    assert not answer.metadata.weak
