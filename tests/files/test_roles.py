import pytest

from doclea.files.roles import Role, reason_to_skip_text, role_of


@pytest.mark.parametrize("quote", ['"', "'", "`", '"""'])
def test_one_long_string_makes_no_file_minified(quote):
    assert reason_to_skip_text(f"LOGO = {quote}{'M 1,2 L 3,4; ' * 9000}{quote}\ndef draw(): ...\n") is None


@pytest.mark.parametrize("code", ["var a=1;", 'f("a",/"/);', '{"a": "b c"},'])
def test_minified_code_stays_so_under_a_licence(code):
    assert reason_to_skip_text(f"/*!\n * It's free.\n */\n{code * 9000}\n") == "minified"


def test_html_is_source_if_it_is_a_template():
    pages = ("<p>{{ a }}</p>", "{% block a %}", '<p th:text="${a}">', "<p>a</p>")
    assert [role_of("views/a.html", page) for page in pages] == [Role.SOURCE] * 3 + [Role.DATA]


def test_a_warning_against_edits_alone_makes_no_file_generated():
    assert role_of("config/app.php", "<?php\n/**\n * Do not edit this unless you will maintain it.\n */") == Role.SOURCE
    assert role_of("api/types.py", "# DO NOT EDIT!\n# Run make to generate it again.\n") == Role.GENERATED
