import json
import os
import sys
from pathlib import Path

import pytest

from doclea.errors import DocleaError
from doclea.files.config import jsonc, toml
from doclea.files.config.changes import Change
from doclea.hosts import launcher
from doclea.hosts.catalog import HOSTS, Machine
from doclea.hosts.variables import needed_variables

PLACES = [(host, scope) for host in HOSTS for scope in host.scopes]
places = pytest.mark.parametrize(("host", "scope"), PLACES, ids=[f"{host.name} {scope}" for host, scope in PLACES])
links = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def servers(path):
    document = (toml if path.suffix == ".toml" else jsonc).load(path.read_bytes().decode("utf-8", "replace"))
    return next(document[key] for key in {host.key for host in HOSTS} if key in document)


def serve_arguments(path):
    arguments = servers(path)["doclea"]["args"]
    return arguments[arguments.index("serve") + 1 :]


def files(*folders):
    return {path: path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("client", "platform", "expected"),
    [
        ("claude-desktop", "darwin", "Library/Application Support/Claude/claude_desktop_config.json"),
        ("claude-desktop", "linux", ".config/Claude/claude_desktop_config.json"),
        ("claude-desktop", "win32", "AppData/Roaming/Claude/claude_desktop_config.json"),
        ("vscode", "darwin", "Library/Application Support/Code/User/mcp.json"),
        ("vscode", "linux", ".config/Code/User/mcp.json"),
        ("vscode", "win32", "AppData/Roaming/Code/User/mcp.json"),
        ("claude-code", "win32", ".claude.json"),
        ("cursor", "darwin", ".cursor/mcp.json"),
        ("codex", "linux", ".codex/config.toml"),
        ("gemini", "linux", ".gemini/settings.json"),
        ("windsurf", "win32", ".codeium/windsurf/mcp_config.json"),
        ("zed", "darwin", ".config/zed/settings.json"),
        ("zed", "win32", "AppData/Roaming/Zed/settings.json"),
    ],
)
def test_the_users_file_on_each_platform(run, home, client, platform, expected):
    run("install", client, "--scope", "user", platform=platform)
    assert list(files(home)) == [home / expected]
    assert Path(servers(home / expected)["doclea"]["command"]).is_absolute()


def test_moved_folders_and_the_packaged_windows_app_are_found(run, home):
    run("install", "codex", environment={"CODEX_HOME": str(home / "elsewhere")})
    packaged = home / "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
    packaged.mkdir(parents=True)
    run("install", "claude-desktop", platform="win32")
    assert set(files(home)) == {home / "elsewhere/config.toml", packaged / "claude_desktop_config.json"}


@pytest.mark.parametrize(
    ("client", "name", "key", "arguments", "variables"),
    [
        ("claude-code", ".mcp.json", "mcpServers", [], {"DOCLEA_MAX_ANSWER_TOKENS": "7500"}),
        ("cursor", ".cursor/mcp.json", "mcpServers", ["--project", "${workspaceFolder}"], None),
        (
            "vscode",
            ".vscode/mcp.json",
            "servers",
            ["--project", "${workspaceFolder}"],
            {"DOCLEA_TOKEN_BUDGET": "1600", "DOCLEA_MAX_ANSWER_TOKENS": "1600"},
        ),
    ],
)
def test_the_projects_file_is_the_default(run, root, home, client, name, key, arguments, variables):
    assert "doclea_context" in run("install", client)
    entry = json.loads((root / name).read_text(encoding="utf-8"))[key]["doclea"]
    assert (entry["type"], serve_arguments(root / name), entry.get("env")) == ("stdio", arguments, variables)
    assert not files(home)


@places
@pytest.mark.parametrize("start", ["no file", "empty", "in use"])
def test_install_is_repeatable_and_uninstall_undoes_it_exactly(run, root, home, host, scope, start):
    path = host.config_path(scope, root, Machine("linux", home, {}))
    in_use = b'\xef\xbb\xbf{ // caf\xe9\r\n\t"%s": {"other": {"command": "o"},},\r\n}' % host.key.encode()
    if start != "no file":
        empty, in_use = (
            (b"", b'[mcp_servers.other] # mine\r\ncommand = "o"') if host.name == "codex" else (b"{}", in_use)
        )
        write(path, empty if start == "empty" else in_use)
    before = files(root, home)

    assert "serve" in run("install", host.name, "--scope", scope, "--dry-run")
    assert files(root, home) == before
    run("install", host.name, "--scope", scope)
    assert set(servers(path)) == ({"doclea", "other"} if start == "in use" else {"doclea"})
    installed = files(root, home)
    assert not json.loads(run("install", host.name, "--scope", scope, "--json"))["files"][0]["changed"]
    run("uninstall", host.name, "--scope", scope, "--dry-run")
    assert files(root, home) == installed
    run("uninstall", host.name, "--scope", scope)
    assert files(root, home) == before
    assert "Nothing to change" in run("uninstall", host.name, "--scope", scope)


def test_uninstall_keeps_what_was_added_since(run, root):
    run("install", "vscode")
    path = root / ".vscode/mcp.json"
    write(path, jsonc.put(path.read_text(encoding="utf-8"), ("servers", "later"), {}) + "// note\n")
    run("uninstall", "vscode")
    assert path.read_text(encoding="utf-8") == '{\n  "servers": {\n    "later": {}\n  }\n}\n// note\n'


def test_reinstalling_repairs_the_command_and_keeps_the_users_own_values(run, root):
    entry = '{"command": "/gone/doclea", /* why */ "timeout": 5, "env": {"DOCLEA_MAX_ANSWER_TOKENS": "900"}}'
    path = write(root / ".mcp.json", f'{{"mcpServers": {{"doclea": {entry}}}}}')
    run("install", "claude-code")
    repaired = servers(path)["doclea"]
    assert (repaired["command"], repaired["timeout"]) == (launcher.absolute_command()[0], 5)
    assert repaired["env"] == {"DOCLEA_MAX_ANSWER_TOKENS": "900"}
    assert b"/* why */" in path.read_bytes()


def test_claude_desktops_entry_gains_and_loses_projects(run, root, home, tmp_path):
    path = home / ".config/Claude/claude_desktop_config.json"
    second, third = root.with_name("second"), root.with_name("third")
    for project in (root, second, third, root):
        project.mkdir(exist_ok=True)
        run("install", "claude-desktop", project=project)
    assert serve_arguments(path)[1::2] == [str(root), str(second), str(third)]
    third.rmdir()
    run("uninstall", "claude-desktop", project=third)
    run("uninstall", "claude-desktop", project=tmp_path)
    assert serve_arguments(path) == ["--project", str(root), "--project", str(second)]
    run("uninstall", "claude-desktop", "--all")
    assert "doclea" not in servers(path)


@links
@pytest.mark.skipif(len(launcher.absolute_command()) > 1, reason="needs the doclea command installed")
def test_a_shared_file_says_plain_doclea_only_if_the_host_will_find_it(run, root, home):
    script = launcher.absolute_command()[0]
    (home / "doclea").symlink_to(script)
    run("install", "claude-code", environment={"PATH": str(home)})
    assert servers(root / ".mcp.json")["doclea"]["command"] == "doclea"
    if sys.prefix != sys.base_prefix:
        run("install", "claude-code", environment={"PATH": str(Path(script).parent)})
        assert servers(root / ".mcp.json")["doclea"]["command"] == script


@pytest.mark.parametrize("before", [None, "# Rules\r\nBe kind.\r\n"])
def test_instructions_are_added_once_and_removed(run, root, before):
    if before:
        write(root / "CLAUDE.md", before)
    untouched = files(root)
    run("install", "claude-code", "--instructions")
    run("install", "claude-code", "--instructions")
    assert (root / "CLAUDE.md").read_bytes().count(b"doclea_context") == 1
    run("uninstall", "claude-code", "--instructions")
    assert files(root) == untouched


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_first_releases_instructions_are_renewed_and_removed(run, root, end):
    released = (
        "# Rules\n\n## Doclea\n- Before you search or read files, ask `doclea_context`. Give it the question, symbol, "
        "error or issue as it is.\n- Before you change a symbol, see what depends on it with `doclea_code`.\n"
        "- When you settle a decision or solve something hard, save it and the reason with `doclea_store`.\n"
    ).replace("\n", end)
    path = write(root / "CLAUDE.md", released)
    run("install", "claude-code", "--instructions")
    assert [path.read_bytes().count(word) for word in (b"doclea_context", b"keywords", b"doclea_changes")] == [1, 1, 1]
    write(path, released)
    run("uninstall", "claude-code", "--instructions")
    assert path.read_bytes() == f"# Rules{end}".encode()


@pytest.mark.parametrize(
    ("client", "name"),
    [("claude-code", "AGENTS.md"), ("zed", ".cursorrules"), ("zed", "CLAUDE.md"), ("opencode", "CLAUDE.md")],
)
def test_instructions_go_to_the_file_in_use_and_never_to_a_new_one_that_hides_it(run, root, client, name):
    path = write(root / name, "# Rules\n")
    run("install", client, "--scope", "user", "--instructions")
    assert list(files(root)) == [path]
    assert b"doclea_context" in path.read_bytes()
    run("uninstall", client, "--scope", "user", "--instructions")
    assert files(root) == {path: b"# Rules\n"}


def test_codexs_shared_file_names_no_checkout_and_forwards_the_proxy(run, root):
    arguments = json.dumps(["serve", "--project", str(root)])
    path = write(root / ".codex/config.toml", f'[mcp_servers.doclea]\nargs = {arguments}\nenv_vars = ["MINE"]\n')
    run("install", "codex", "--scope", "project")
    assert serve_arguments(path) == []
    assert {"MINE", "HTTPS_PROXY", "HF_ENDPOINT"} <= set(servers(path)["doclea"]["env_vars"])


def test_a_stores_credentials_are_forwarded_only_if_a_collection_is_on_it(monkeypatch):
    environment = {"AWS_ACCESS_KEY_ID": "", "AZURE_STORAGE_ACCOUNT_KEY": ""}
    assert not environment.keys() & needed_variables(environment)
    monkeypatch.setenv("DOCLEA_COLLECTIONS", '{"team": "s3://company/all"}')
    assert environment.keys() & needed_variables(environment) == {"AWS_ACCESS_KEY_ID"}


def test_opencode_gets_its_own_form_of_entry_in_the_file_that_exists(run, root):
    path = write(root / "opencode.jsonc", '{"mcp": {"doclea": {"command": ["gone"], "environment": {"A": "1"}}}}')
    run("install", "opencode")
    command = [*launcher.absolute_command(), "serve"]
    assert servers(path) == {"doclea": {"type": "local", "command": command, "environment": {"A": "1"}}}
    assert list(files(root)) == [path]


def test_instructions_are_not_added_to_a_file_in_utf16(run, root):
    write(root / "AGENTS.md", "# Ours\r\n".encode("utf-16"))
    before = files(root)
    with pytest.raises(DocleaError, match="save it as UTF-8"):
        run("install", "cursor", "--instructions")
    assert files(root) == before


def test_with_no_client_the_hosts_are_listed(run, root, home):
    (home / ".cursor").mkdir()
    run("install", "claude-code")
    clients = json.loads(run("install", "--json"))["clients"]
    assert [each["client"] for each in clients if each["found"]] == ["cursor"]
    assert [path for each in clients for path in each["installedIn"]] == [str(root / ".mcp.json")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"mcpServers": {oops}}', "line 2"),
        ("[]", "must be an object"),
        ('{"mcpServers": []}', "must be an object"),
        ('{"mcpServers": {"doclea": {"url": "https://example.invalid"}}}', "remote"),
        ("{}".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_a_file_that_is_not_understood_is_left_alone(run, root, content, message):
    write(root / ".mcp.json", content)
    before = files(root)
    with pytest.raises(DocleaError, match=message):
        run("install", "claude-code")
    assert files(root) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["vs-code"], "did you mean 'vscode'"), (["claude-desktop", "--scope", "project"], "leave out --scope")],
)
def test_bad_arguments_say_what_to_change(run, arguments, message):
    with pytest.raises(DocleaError, match=message):
        run("install", *arguments)


@links
def test_the_users_link_is_followed_and_a_projects_link_outside_is_not(run, root, home):
    real = write(home / "dotfiles/claude.json", "{}")
    real.chmod(0o600)
    (home / ".claude.json").symlink_to(real)
    (root / ".mcp.json").symlink_to(real)
    with pytest.raises(DocleaError, match="leads out of the project"):
        run("install", "claude-code")
    run("install", "claude-code", "--scope", "user")
    assert (home / ".claude.json").is_symlink()
    assert ("doclea" in servers(real), real.stat().st_mode & 0o777) == (True, 0o600)


def test_a_file_that_changed_meanwhile_is_not_overwritten(home):
    path = write(home / "file.json", "theirs")
    with pytest.raises(DocleaError, match="another program"):
        Change(path, "old", "ours").apply()
    assert path.read_bytes() == b"theirs"
