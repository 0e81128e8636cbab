"""What users' programs rely on may grow, but nothing in it may go.

After an addition, record it with `python -m tests.test_surface`.
"""

import inspect
import json
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import msgspec
import pytest
from pydantic import BaseModel
from typer.main import get_command

import doclea
from doclea.cli.app import app
from doclea.settings import Settings
from doclea.tools.server import listed_tools

SNAPSHOT = Path(__file__).with_name("surface.json")


def argument_names(schema, prefix=""):
    for name, part in schema.get("properties", {}).items():
        yield prefix + name
        yield from (f"{prefix}{name}={choice}" for choice in part.get("enum", ()))
        yield from [f"{prefix}{name} is {part['default']}"] if "default" in part else ()
        yield from () if name in schema.get("required", ()) else [f"{prefix}{name} is optional"]
        yield from argument_names(part.get("items", part), f"{prefix}{name}.")


def flags(command):
    annotations = get_type_hints(command.callback) if command.callback else {}
    for parameter in command.params:
        yield from (
            *parameter.opts,
            *parameter.secondary_opts,
            *choices(parameter.opts[0], annotations[parameter.name]),
        )


def commands(command, name):
    yield name, sorted(flags(command))
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def choices(name, annotation):
    inner = get_args(annotation)
    if get_origin(annotation) is Literal:
        return [f"{name}={choice}" for choice in inner]
    return [choice for each in inner for choice in choices(name, each)]


def fields(model):
    for name, field in model.model_fields.items():
        yield from (name, *choices(name, field.annotation))
        yield from [f"{name} is {field.default}"] if isinstance(field.default, str | int | float) else ()


def result_fields(kind, prefix=""):
    """Each field by its name in Python and in JSON, however deep it lies."""
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        for field in msgspec.structs.fields(kind):
            yield from (prefix + field.name, prefix + field.encode_name, *choices(prefix + field.name, field.type))
            yield from result_fields(field.type, f"{prefix}{field.name}.")
    elif isinstance(kind, type) and issubclass(kind, BaseModel):
        yield from (prefix + name for name, member in vars(kind).items() if isinstance(member, property))
        for name, field in kind.model_fields.items():
            yield from (prefix + name, *result_fields(field.annotation, f"{prefix}{name}."))
    for inner in get_args(kind):
        yield from result_fields(inner, prefix)


def surface():
    methods = {name: method for name, method in inspect.getmembers(doclea.Project, callable) if name[0] != "_"}
    results = {name: sorted(set(result_fields(getattr(doclea, name)))) for name in doclea.__all__}
    return {
        "tools": {tool.name: sorted(argument_names(tool.input_schema)) for tool in listed_tools()},
        "commands": dict(commands(get_command(app), "doclea")),
        "settings": {"config.toml": sorted(set(fields(Settings)) - {"warnings"})},
        "python": {"doclea": sorted(doclea.__all__)}
        | {
            f"Project.{name}": sorted(inspect.signature(method).parameters.keys() - {"self"})
            for name, method in methods.items()
        },
        "results": {name: parts for name, parts in results.items() if parts},
    }


def missing(expected, actual):
    gone = [name for name in expected if name not in actual]
    return gone + [
        f"{name}: {part}" for name in expected if name in actual for part in expected[name] if part not in actual[name]
    ]


@pytest.fixture(params=["tools", "commands", "settings", "python", "results"])
def recorded_and_current(request):
    return json.loads(SNAPSHOT.read_text(encoding="utf-8"))[request.param], surface()[request.param]


def test_nothing_is_removed(recorded_and_current):
    recorded, current = recorded_and_current
    assert missing(recorded, current) == []


def test_every_addition_is_recorded(recorded_and_current):
    recorded, current = recorded_and_current
    assert missing(current, recorded) == [], "Run python -m tests.test_surface"


def test_a_removal_is_noticed():
    assert missing({"a": ["x", "y"], "b": []}, {"a": ["x", "z"]}) == ["b", "a: y"]


def test_every_public_name_can_be_imported():
    assert [getattr(doclea, name).__name__ for name in doclea.__all__] == doclea.__all__


if __name__ == "__main__":
    before, now = json.loads(SNAPSHOT.read_text(encoding="utf-8")), surface()
    if removed := [name for part in before for name in missing(before[part], now[part])]:
        raise SystemExit(f"Put these back: {', '.join(removed)}")
    SNAPSHOT.write_text(json.dumps(now, indent=2) + "\n", encoding="utf-8")
