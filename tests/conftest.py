import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

from doclea import Project
from doclea.embeddings.embedder import Embedder
from doclea.settings import DEFAULT_EMBEDDING_MODEL
from tests.shop import DECISION, SHOP

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_folders(tmp_path_factory):
    """No test sees the settings, caches or memories of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("DOCLEA_", "GIT_", "CLAUDE_PROJECT_DIR"))]:
            patch.delenv(name)
        base = tmp_path_factory.mktemp("user")
        patch.setenv("DOCLEA_CACHE_DIR", str(base / "cache"))
        patch.setenv("DOCLEA_DATA_DIR", str(base / "data"))
        patch.setenv("DOCLEA_CONFIG", str(base / "config.toml"))
        patch.setenv("GIT_CONFIG_GLOBAL", str(base / "gitconfig"))
        patch.setenv("XDG_CONFIG_HOME", str(base / "config"))
        yield base


@pytest.fixture(scope="session")
def embedder(_private_folders):
    """The real default model, loaded."""
    loaded = Embedder(DEFAULT_EMBEDDING_MODEL, _private_folders / "cache")
    assert loaded.load(), loaded.failure
    yield loaded
    loaded.close()


class Repo:
    """A real git repository to write files into."""

    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        command = ["git", *identity, *(os.fsdecode(str(argument).encode()) for argument in arguments)]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, encoding="utf-8").stdout

    def write(self, files):
        for name, content in files.items():
            if not name.isascii() and sys.getfilesystemencoding() != "utf-8":
                pytest.skip("Python's UTF-8 mode is off, and this locale has no such names.")
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def commit(self, message):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path.resolve() / "repo")


@pytest.fixture
def shop(repo):
    return repo.write(SHOP)


@pytest.fixture
def project(shop):
    with Project.open(shop.root) as opened:
        yield opened


@pytest.fixture(scope="session")
def scanned(tmp_path_factory, _private_folders):
    """The shop with its decision, for tests that only read."""
    with Project.open(Repo(tmp_path_factory.mktemp("shop")).write(SHOP).root) as opened:
        opened.store(**DECISION)
        opened.scan()
        yield opened
