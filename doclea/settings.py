"""Settings, from flags, then `DOCLEA_*` variables, then the project's file, then the user's file."""

import hashlib
import json
import os
import re
import sys
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError

from doclea.errors import DocleaError, nearest
from doclea.files.reading import UnreadableError, read_text

DEFAULT_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"
MIN_TOKEN_BUDGET = 100
# Far more than any use needs. Without a bound, a number could overflow a float or an index.
_MOST = 10**9

Route = Literal["memory", "hybrid", "code"]
Source = Literal["rag", "kag", "graphrag"]
_Weight = Annotated[float, Field(ge=0, le=1000, allow_inf_nan=False)]


def collection_uri(text: str) -> str:
    """Where projects publish. Raises `ValueError`, whose message says what to change."""
    scheme, _, place = text.strip().partition("://")
    if (scheme := scheme.lower()) not in ("s3", "gs", "az", "file") or not place.strip("/"):
        raise ValueError("give a URI such as s3://bucket/folder, gs://…, az://… or file:///folder.")
    if scheme == "file" and not place.startswith("/"):
        raise ValueError("give the whole path after file://, as in file:///srv/doclea.")
    if scheme != "file" and re.search(r"^[^/]*[@:]|[?#]", place):
        raise ValueError("give only the bucket and folder. The endpoint and credentials go in the store's variables.")
    return f"{scheme}://{place.rstrip('/')}"


def _folder_or_uri(value: object) -> Path | str:
    if not isinstance(value, str | Path):
        raise ValueError("give a folder or a URI")
    return collection_uri(value) if isinstance(value, str) and "://" in value else Path(value)


class Settings(BaseModel):
    """Every setting, with its default. `docs/settings.md` explains them."""

    model_config = ConfigDict(frozen=True, extra="forbid", protected_namespaces=())

    token_budget: int = Field(default=4000, ge=MIN_TOKEN_BUDGET, le=_MOST)
    max_answer_tokens: int | None = Field(default=None, ge=MIN_TOKEN_BUDGET, le=_MOST)
    tokenizer: Literal["cl100k_base", "o200k_base"] = "cl100k_base"
    cache: bool = True
    cache_entries: int = Field(default=100, ge=1, le=10_000)
    cache_ttl: float = Field(default=300, gt=0)
    ignore: tuple[str, ...] = ()
    max_commits: int = Field(default=2000, ge=0, le=100_000)
    history_calls: int = Field(default=200, ge=0, le=10_000)
    history_turns: int = Field(default=10, ge=0, le=_MOST)
    history_chars: int = Field(default=500, ge=1, le=_MOST)
    ranking: dict[str, dict[str, _Weight]] = {}
    shares: dict[Route, dict[Source, _Weight]] = {}
    model_windows: dict[str, Annotated[int, Field(ge=1000, le=_MOST)]] = {}

    embedding_model: str = DEFAULT_EMBEDDING_MODEL
    reranker_model: str | None = None
    rewrite: Literal["local", "model", "off"] = "local"
    rewrite_url: str | None = None
    rewrite_model: str | None = None
    rewrite_api_key: str | None = Field(default=None, repr=False)
    rewrite_prompt: str | None = None
    rewrite_timeout: float = Field(default=5.0, gt=0, le=50)
    collections: dict[str, Annotated[Path | str, PlainValidator(_folder_or_uri)]] = {}
    collection_timeout: float = Field(default=1.5, gt=0, le=600)
    cache_dir: Path = Field(default_factory=lambda: platformdirs.user_cache_path("doclea", appauthor=False))
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("doclea", appauthor=False))
    shared: bool = False

    warnings: tuple[str, ...] = ()
    """Not a setting: what was passed over while the others were read."""

    def budget(self, asked: int | None) -> int:
        """The tokens that an answer may take."""
        budget = asked or self.token_budget
        return min(budget, self.max_answer_tokens or budget)

    @property
    def personal_dir(self) -> Path:
        """Where personal memories and threads are. A server that others use has its own, apart from its owner's."""
        return self.data_dir / "shared" if self.shared else self.data_dir


_NAMES = [name for name in Settings.model_fields if name != "warnings"]
# A cloned repository is not trusted, so its file may name no endpoint, key, model or path.
_USER_ONLY = frozenset(_NAMES[_NAMES.index("embedding_model") :])
_MAX_WARNINGS = 15
_TABLES = frozenset({"ranking", "shares", "model_windows", "collections"})


def setting_named(key: str) -> str | None:
    """The setting that a file's key stands for: `tokenBudget` and `token-budget` are `token_budget`."""
    letters = key.lower().replace("_", "").replace("-", "").replace(" ", "")
    return next((name for name in _NAMES if name.replace("_", "") == letters), None)


def user_settings_path() -> Path:
    named = os.environ.get("DOCLEA_CONFIG")
    return Path(named).expanduser() if named else platformdirs.user_config_path("doclea", False) / "config.toml"


def project_settings_path(root: Path) -> Path:
    return root / ".doclea" / "config.toml"


def project_key(root: Path) -> str:
    """A folder name that stands for one path on this machine."""
    if sys.platform == "darwin":  # There, one folder answers to every spelling of its case and accents.
        root = Path(unicodedata.normalize("NFC", str(root)).lower())
    # LanceDB refuses a path that holds a control character or is not UTF-8.
    name = "".join(char if char.isprintable() else "_" for char in root.name[:40])
    return f"{name}-{hashlib.sha256(os.fsencode(root)).hexdigest()[:12]}"


def load_settings(root: Path | None = None, flags: Mapping[str, Any] | None = None) -> Settings:
    warnings: list[str] = []
    user_path = user_settings_path()
    layers = [(str(user_path), _anchor_paths(_read_file(user_path.resolve(), warnings), user_path.parent))]
    if root is not None:
        path = project_settings_path(root)
        layers.append((str(path), _trusted_part(_read_file(path, warnings), path, warnings)))
    layers.append(("the DOCLEA_* variables", _anchor_paths(_read_environment(), Path())))
    given = {name: value for name, value in (flags or {}).items() if value is not None}
    layers.append(("the options", _anchor_paths(given, Path())))

    merged: dict[str, Any] = {}
    for origin, values in layers:
        _check(values, origin)
        merged = _merge(merged, values)
    if len(warnings) > _MAX_WARNINGS:
        warnings[_MAX_WARNINGS:] = [f"And {len(warnings) - _MAX_WARNINGS:,} more like these."]
    return Settings(**merged, warnings=tuple(warnings))


def _read_file(path: Path, warnings: list[str]) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        written = tomllib.loads(read_text(path))
    except UnreadableError as error:
        raise DocleaError(f"Fix or remove {path}, which is not a plain text file ({error}).") from error
    except (ValueError, RecursionError) as error:
        raise DocleaError(f"Fix or remove {path}, which is not valid TOML: {error}.") from error
    values = {}
    for key, value in written.items():
        if name := setting_named(key):
            values[name] = [value] if name == "ignore" and isinstance(value, str) else value
        else:
            warnings.append(f"{path}: there is no setting {key[:80]!r}; did you mean {nearest(key, _NAMES)[0]!r}?")
    return values


def _trusted_part(values: dict[str, Any], path: Path, warnings: list[str]) -> dict[str, Any]:
    refused = [name for name in values if name in _USER_ONLY and (name != "rewrite" or values[name] == "model")]
    warnings += [f"{path}: a project cannot set {name!r}; move it to {user_settings_path()}." for name in refused]
    return {name: value for name, value in values.items() if name not in refused}


def _read_environment() -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name in _NAMES:
        variable = f"DOCLEA_{name.upper()}"
        if not (text := os.environ.get(variable)):
            continue
        if name in _TABLES or (name == "ignore" and text.startswith("[")):
            try:
                values[name] = json.loads(text)
            except ValueError as error:
                raise DocleaError(f"{variable} must be JSON: {error}.") from error
        else:
            values[name] = text.split(",") if name == "ignore" else text
    return values


def _anchor_paths(values: dict[str, Any], base: Path) -> dict[str, Any]:
    def anchored(value: object) -> object:
        try:
            return (base / Path(value).expanduser()).resolve() if isinstance(value, str | Path) else value
        except (OSError, RuntimeError, ValueError) as error:
            raise DocleaError(f"Change the path {value!r} in the settings: {error}") from error

    paths: dict[str, object] = {name: anchored(values[name]) for name in ("cache_dir", "data_dir") if name in values}
    models = (name for name in ("embedding_model", "reranker_model") if isinstance(values.get(name), str))
    paths |= {name: str(anchored(values[name])) for name in models if values[name].startswith((".", "~"))}
    if isinstance(values.get("collections"), dict):
        paths["collections"] = {
            name: place if "://" in str(place) else anchored(place) for name, place in values["collections"].items()
        }
    return values | paths


def _check(values: dict[str, Any], origin: str) -> None:
    try:
        Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = ".".join(str(part) for part in problem["loc"])
        if problem["type"] == "extra_forbidden" and len(problem["loc"]) == 1:
            raise DocleaError(
                f"There is no setting {name[:80]!r}; did you mean {nearest(name, _NAMES)[0]!r}?"
            ) from None
        raise DocleaError(
            f"Change the setting {name} in {origin}: {problem['msg'].removeprefix('Value error, ').rstrip('.')}."
        ) from error


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = base | over
    for name in base.keys() & over.keys():
        if isinstance(base[name], dict) and isinstance(over[name], dict):
            merged[name] = _merge(base[name], over[name])
        elif name == "ignore":
            merged[name] = [*base[name], *over[name]]
    return merged
