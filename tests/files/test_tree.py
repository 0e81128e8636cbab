import os
import random

import pytest

from doclea import DocleaError
from doclea.files.filters import path_filter
from doclea.files.ignoring import Ignored
from doclea.files.roles import Role, reason_to_skip_path, role_of
from doclea.files.stamps import let_stamps_settle
from doclea.files.tree import FileTree
from tests.conftest import Repo


def listed(tree):
    return sorted(path for path in tree.poll().files if not path.endswith(("ignore", ".gitmodules")))


def test_it_lists_what_git_does(repo):
    names = ["a.log", "keep.log", "build/x.py", "build/forced.py", "src/b.tmp", "src/c.log", "src/d.py", "local.py"]
    repo.write(dict.fromkeys(names, "x"))
    repo.write({".gitignore": "*.log\n!keep.log\nbuild/\n[\n!\n", "src/.gitignore": "*.tmp\n!c.log\n"})
    repo.write({".git/info/exclude": "local.py\n"})
    repo.git("add", "-f", "build/forced.py")
    assert listed(FileTree(repo.root)) == ["build/forced.py", "keep.log", "src/c.log", "src/d.py"]
    assert sorted(FileTree(repo.root).poll().files) == sorted(repo.git("ls-files", "-co", "--exclude-standard").split())
    assert listed(FileTree(repo.root / "src")) == ["c.log", "d.py"]


def test_it_agrees_with_git_on_random_patterns(repo):
    names = ["x.c", "y.h", "ab", "c d", "[e]", "#f", "-", "Z.C"]
    repo.write({folder + name: "x" for folder in ("", "a/", "b/", "a/b/", "a/b/a/") for name in names})
    common = ["a", "b", "*", "**", "*.c", "x.?"]
    rare = ["[xy].*", "[!x].[a-h]", "a*", "*b", "c d", r"\[e]", r"\#f", "[", "[[:upper:]]*", "[]-]", "[z-a]", "***"]
    chance = random.Random(1)

    def pattern():
        parts = chance.choices(chance.choice([common, common + rare]), k=chance.choice([1, 1, 2, 2, 3]))
        return chance.choice(["", "", "!", "/", "!/"]) + "/".join(parts) + chance.choice(["", "", "/", " "])

    tree = FileTree(repo.root)
    for _ in range(60):
        files = (".gitignore", "a/.gitignore", ".git/info/exclude")
        rules = {file: "\n".join(pattern() for _ in range(chance.randint(0, 4))) for file in files}
        by_git = repo.write(rules).git("ls-files", "-zo", "--exclude-standard").split("\0")[:-1]
        assert sorted(tree.poll().files) == sorted(by_git), rules


def test_a_pattern_speaks_of_an_entry_and_not_of_what_is_in_it(repo):
    repo.write(dict.fromkeys(["logs/keep.py", "logs/a.py", "src/b.py", "src/b.tmp", "a" * 200], "x"))
    repo.write({".gitignore": "logs/**\n!logs/keep.py\n*.tmp\n!src\n" + "*a" * 40 + "*b"})
    assert listed(FileTree(repo.root)) == ["a" * 200, "logs/keep.py", "src/b.py"]


def test_case_counts_as_git_is_told_and_an_accent_however_it_is_spelled(repo):
    tree = FileTree(repo.write({"Build/a.py": "x", "cafe\u0301.py": "x", ".gitignore": "build/\ncaf\xe9.py"}).root)
    repo.git("config", "core.ignorecase", "false")
    assert listed(tree) == ["Build/a.py"]
    repo.git("config", "core.ignorecase", "true")
    assert listed(tree) == []


def test_a_repository_within_has_its_own_excludes_and_tracked_files(tmp_path):
    inner = Repo(tmp_path / "inner").write(
        dict.fromkeys(["a.py", "local.py", "mine.py", "out/kept.py", "out/b.py"], "x")
    )
    inner.write({".gitignore": "out\n", ".git/info/exclude": "/local.py\n", ".git/personal": "mine.py\n"})
    inner.git("config", "core.excludesFile", str(inner.root / ".git/personal"))
    tree = FileTree(tmp_path)
    assert listed(tree) == ["inner/a.py"]
    inner.git("add", "-f", "out/kept.py")
    assert listed(tree) == ["inner/a.py", "inner/out/kept.py"]


def test_an_ignore_file_that_is_edited_during_a_listing_holds_in_the_next(repo, monkeypatch):
    repo.write({".gitignore": "a.py\n", "a.py": "x", "b.py": "x"})
    let_stamps_settle()
    tree, with_file = FileTree(repo.root), Ignored.with_file

    def read_and_edit(*arguments):
        rules = with_file(*arguments)
        (repo.root / ".gitignore").write_bytes(b"b.py\n")
        let_stamps_settle()
        return rules

    with monkeypatch.context() as patch:
        patch.setattr(Ignored, "with_file", read_and_edit)
        assert listed(tree) == ["b.py"]
    assert listed(tree) == ["a.py"]


def test_ignore_files_hold_without_git(repo, monkeypatch):
    repo.write({"a.py": "x", "b.py": "x", "c.py": "x", ".gitignore": "b.py", ".git/info/exclude": "c.py"})
    monkeypatch.setenv("PATH", os.devnull)
    assert listed(FileTree(repo.root)) == ["a.py"]
    (repo.root / ".git").rename(repo.root / ".hg")
    assert listed(FileTree(repo.root)) == ["a.py", "c.py"]


def test_an_ignored_folder_that_is_named_as_the_project_has_its_files(repo):
    repo.write({"scratch/deep/a.py": "x", ".gitignore": "scratch/\n*.py"})
    assert listed(FileTree(repo.root / "scratch/deep")) == ["a.py"]


def test_its_own_rules_apply_to_tracked_files_too(repo):
    repo.write({"a.py": "x", "b.py": "x", "c.py": "x", ".docleaignore": "a.py\n"}).commit("Start")
    assert listed(FileTree(repo.root, ["b.py"])) == ["c.py"]


def test_a_changed_rule_applies_to_folders_that_did_not_change(repo):
    tree = FileTree(repo.write({"deep/er/a.py": "x", ".gitignore": "#\n"}).root)
    assert listed(tree) == ["deep/er/a.py"]
    repo.write({".gitignore": "a.py\n"})
    assert listed(tree) == []
    repo.git("add", "-f", "deep/er/a.py")
    assert listed(tree) == ["deep/er/a.py"]


def test_submodules_count_and_other_work_trees_and_environments_do_not(repo, tmp_path):
    library = Repo(tmp_path / "library").write({"lib.py": "x"})
    library.commit("Start")
    repo.write({"a.py": "x"}).commit("Start")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "sub")
    repo.git("worktree", "add", "-q", "second")
    repo.write({"env/pyvenv.cfg": "", "env/lib/six.py": "x", "node_modules/left/pad.js": "x"})
    assert listed(FileTree(repo.root)) == ["a.py", "sub/lib.py"]
    assert listed(FileTree(repo.root / "second")) == ["a.py"]


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/app.py", Role.SOURCE),
        ("src/contest.py", Role.SOURCE),
        ("src/main/java/com/example/App.java", Role.SOURCE),
        ("src/test/java/com/example/Helper.java", Role.TEST),
        ("mux_test.go", Role.TEST),
        ("web/cart.spec.ts", Role.TEST),
        ("_examples/hello/main.go", Role.EXAMPLE),
        ("api/user_pb2.py", Role.GENERATED),
        ("third_party/zlib/inflate.c", Role.VENDORED),
        ("config/app.yaml", Role.DATA),
    ],
)
def test_roles(path, role):
    assert role_of(path) == role


def test_a_file_that_says_it_is_generated():
    assert role_of("a.go", "// Code generated by stringer. DO NOT EDIT.\n") == Role.GENERATED
    assert role_of("a.py", '"""Reads the ids generated by the server."""\n') == Role.SOURCE


def test_files_that_hold_credentials_by_convention_are_skipped_and_code_about_them_is_not():
    secret = ".env.local prod.env .dev.vars .kube/config ops/kubeconfig .docker/config.json secrets.prod.yaml .s3cfg"
    secret += " terraform.tfstate.backup prod.tfvars.json client_secret_1.json Service-Account.json id_ed25519 a/B.PEM"
    assert {reason_to_skip_path(path) for path in secret.split()} == {"may hold secrets"}
    code = "secrets.py credentials.test.ts kubeconfig.go service_account.rb env.js keys.c secrets/store.go"
    assert {reason_to_skip_path(path) for path in code.split()} == {None}


def test_a_filter_matches_an_accent_however_it_is_spelled():
    assert path_filter(["caf\xe9/"], [])("cafe\u0301/a.py")
    assert not path_filter([], ["cafe\u0301/"])("caf\xe9/a.py")


def test_a_malformed_filter_says_how_to_write_one():
    with pytest.raises(DocleaError, match=r"as in \.gitignore"):
        path_filter(["!"], [])


@pytest.mark.parametrize("name", ["[id]", "[post-id]", "[...slug]", "[[...slug]]", "[a--b]", "[id=integer]", "["])
def test_brackets_in_a_glob_may_be_part_of_a_name(name):
    assert path_filter([f"app/{name}/*.tsx"], [])(f"app/{name}/page.tsx")
    assert not path_filter([], [f"app/{name}"])(f"app/{name}/page.tsx")
    assert not path_filter([f"app/{name}/*.tsx"], [])("app/other/page.tsx")


def test_brackets_in_a_glob_may_be_a_set():
    allows = path_filter(["v[0-9]/*.[ch]", "[!a]x"], [])
    assert [path for path in ("v1/a.c", "v1/a.o", "vy/a.h", "ax", "bx") if allows(path)] == ["v1/a.c", "bx"]
