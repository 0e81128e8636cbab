import sys
from pathlib import Path

import pytest

from doclea import DocleaError
from doclea.settings import DEFAULT_EMBEDDING_MODEL, load_settings, project_key


@pytest.fixture
def user_file(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCLEA_CONFIG", str(tmp_path / "user.toml"))
    return tmp_path / "user.toml"


def test_an_unknown_option_names_the_nearest():
    with pytest.raises(DocleaError, match="did you mean 'token_budget'"):
        load_settings(None, {"token_budgt": 200})


def test_flags_then_variables_then_the_project_then_the_user(repo, user_file, monkeypatch):
    user_file.write_text("token_budget = 101\ncache_ttl = 1\ncache_entries = 1\nhistory_turns = 1", encoding="utf-8")
    repo.write({".doclea/config.toml": "token_budget = 102\ncache_ttl = 2\ncacheEntries = 2"})
    monkeypatch.setenv("DOCLEA_TOKEN_BUDGET", "103")
    monkeypatch.setenv("DOCLEA_CACHE_TTL", "3")
    settings = load_settings(repo.root, {"token_budget": 104})
    assert (settings.token_budget, settings.cache_ttl, settings.cache_entries, settings.history_turns) == (104, 3, 2, 1)


def test_a_project_cannot_name_an_endpoint_a_model_or_a_path(repo):
    lines = [
        'rewrite = "model"',
        'rewrite_url = "http://127.0.0.1:9"',
        'embedding_model = "x"',
        'collections.home = "~"',
    ]
    settings = load_settings(repo.write({".doclea/config.toml": "\n".join(lines)}).root)
    assert (settings.rewrite, settings.rewrite_url, settings.collections) == ("local", None, {})
    assert settings.embedding_model == DEFAULT_EMBEDDING_MODEL
    assert len(settings.warnings) == 4


def test_mistakes_are_named(repo):
    assert "'token_budget'" in load_settings(repo.write({".doclea/config.toml": "token_bugdet = 5"}).root).warnings[0]
    with pytest.raises(DocleaError, match=r"token_budget in .*config\.toml"):
        load_settings(repo.write({".doclea/config.toml": "token_budget = 5"}).root)
    with pytest.raises(DocleaError, match="token_budget"):
        load_settings(flags={"token_budget": 10**400})
    with pytest.raises(DocleaError, match="line 2"):
        load_settings(repo.write({".doclea/config.toml": "cache = true\ncache: no\n"}).root)


def test_a_models_folder_is_relative_to_the_file_that_names_it(user_file):
    user_file.write_text("embedding_model = './mine'\nreranker_model = 'someone/theirs'", encoding="utf-8")
    settings = load_settings()
    assert (settings.embedding_model, settings.reranker_model) == (
        str(user_file.resolve().parent / "mine"),
        "someone/theirs",
    )


def test_a_path_that_cannot_be_one_is_named(user_file):
    user_file.write_text('cache_dir = "a\\u0000b"', encoding="utf-8")
    with pytest.raises(DocleaError, match="Change the path"):
        load_settings()


@pytest.mark.skipif(sys.platform == "win32", reason="The current folder cannot be removed there.")
def test_the_current_folder_need_not_exist(repo, tmp_path, monkeypatch):
    (tmp_path / "gone").mkdir()
    monkeypatch.chdir(tmp_path / "gone")
    (tmp_path / "gone").rmdir()
    assert load_settings(repo.root).token_budget == 4000


@pytest.mark.skipif(sys.getfilesystemencoding() != "utf-8", reason="This locale has no such names.")
def test_a_projects_key_is_plain_text_and_on_macos_the_same_for_every_spelling(monkeypatch):
    assert project_key(Path("a\tb")).startswith("a_b-")
    for platform, keys in (("linux", 2), ("darwin", 1)):
        monkeypatch.setattr(sys, "platform", platform)
        assert len({project_key(Path(name)) for name in ("Work/Caf\xe9", "work/cafe\u0301")}) == keys
