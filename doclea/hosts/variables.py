"""The environment that each host gives a server."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from doclea.errors import DocleaError
from doclea.hosts.catalog import Host, Machine
from doclea.hosts.config import Entry
from doclea.settings import load_settings

# Without these, a server could not download the model, or would use other folders than the command line does.
_NEEDED = (
    *("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "HF_HOME", "HF_HUB_CACHE", "HF_ENDPOINT"),
    *("HF_HUB_OFFLINE", "HF_TOKEN", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
)
# By the scheme of a collection's URI, how its store's variables start.
_STORES = {"s3": "AWS_", "gs": "GOOGLE_", "az": "AZURE_"}
# All that Codex passes on, besides those that an entry lists in `env_vars`. Its list for Windows varies by release.
_CODEX_DEFAULTS = ("HOME", "LOGNAME", "PATH", "SHELL", "USER", "LANG", "LC_ALL", "TERM", "TMPDIR", "TZ", "PATHEXT")
# What a program started from the macOS Dock gets.
_BARE_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"


def needed_variables(environment: Mapping[str, str]) -> list[str]:
    """The names of the variables that a server should get. DOCLEA_PROJECT is for one command, not for a host."""
    schemes = set()
    with suppress(DocleaError):  # Bad settings are reported where they are used.
        schemes = {str(place).partition("://")[0] for place in load_settings().collections.values()}
    starts = "HF_", "DOCLEA_", *(start for scheme, start in _STORES.items() if scheme in schemes)
    own = sorted(name for name in environment if name.startswith(starts) and name != "DOCLEA_PROJECT")
    return list(dict.fromkeys([*_NEEDED, *own]))


def forwarded_variables(entry: Entry) -> list[object]:
    return listed if isinstance(listed := entry.get("env_vars"), list) else []


def host_environment(host: Host, entry: Entry, root: Path, machine: Machine) -> dict[str, str]:
    """Before the entry's own `env` is added."""
    environment = {name: value for name, value in machine.environment.items() if name != "CLAUDE_PROJECT_DIR"}
    if host.name == "codex":
        passed = [*_CODEX_DEFAULTS, *forwarded_variables(entry)]
        return {name: value for name, value in environment.items() if name in passed}
    if host.name == "claude-code":
        environment["CLAUDE_PROJECT_DIR"] = str(root)
    if host.name == "claude-desktop" and machine.platform != "win32":
        environment["PATH"] = _BARE_PATH
    return environment
