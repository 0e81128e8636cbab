"""The file of the reference MCP memory server: entities with observations, and relations between them."""

from collections.abc import Iterable, Iterator
from typing import Any, get_args

from doclea.errors import DocleaError
from doclea.memory.record import MemoryType

Numbered = tuple[int, Any]

_SHAPES = 'Give "type": "entity" with a "name", or "type": "relation" with "from", "to" and "relationType".'


def with_entities_as_memories(objects: Iterable[Numbered]) -> Iterator[Numbered]:
    """Each entity becomes a memory that lists its observations and relations. Other objects pass as they are.

    Such a memory has no id, so importing the file again replaces nothing.
    """
    entities: dict[str, tuple[int, list[str]]] = {}
    kinds: dict[str, str] = {}
    for number, values in objects:
        match values:
            case {"content": _}:
                yield number, values
            case {"type": "entity", "name": str(name)} if name.strip():
                kinds[name], facts = str(values.get("entityType") or ""), values.get("observations") or []
                entities.setdefault(name, (number, []))[1].extend(
                    map(str, facts if isinstance(facts, list) else [facts])
                )
            case {"type": "relation", "from": str(name), "to": str(other), "relationType": str(relation)}:
                entities.setdefault(name, (number, []))[1].append(f"{name} {relation.replace('_', ' ')} {other}")
            case {"observations": _} | {"relationType": _} | {"type": "entity" | "relation"}:
                raise DocleaError(f"Nothing was imported. Line {number}: {_SHAPES}")
            case _:
                yield number, values
    for name, (number, facts) in entities.items():
        kind = kinds.get(name, "")
        listed = "".join("\n- " + fact.replace("\n", "\n  ") for fact in dict.fromkeys(facts))
        content = name + f" ({kind})" * bool(kind) + f"\n{listed}"
        known = {"type": kind.lower()} if kind.lower() in get_args(MemoryType) else {"tags": [kind] * bool(kind)}
        yield number, {"title": name, "content": content, **known}
