"""What a project says of itself: its name, what it is, and where it starts."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from posixpath import basename

from doclea.graph.entities.modules import Modules
from doclea.graph.entities.wording import finished, opening_sentences, short_path
from doclea.memory.record import DOCS, Record
from doclea.text.markdown import code_span
from doclea.text.terms import WORD

_README = re.compile(r"readme(\.\w+)?", re.IGNORECASE)
_README_SECTIONS = 4
_STYLING = re.compile(r"\*\*|</?(?:a|p|b|i|em|strong|div|br)\b[^<>]{0,200}>")
# Not an item of a list, as of requirements.
_SLOGAN = re.compile(r"(?![-*+] )\W*an?\b", re.I)
_DEFINES = re.compile(r" is (an?|the)\b")
_SUBJECT = re.compile(r"\W*(?!This|It\b)([\w-]+)\W* is (?:an?|the)\b")
# "A list of questions can be found here" says something, and not what the project is.
_CLAUSE = re.compile(r"(?:(?!\b(?:that|which|who|where|you)\b).)*?\b(?:is|are|was|has|can|may|will|must|should)\b")
_NEARLY_ALL, _MINOR = 0.8, 0.1
_ENTRY_POINTS = 5
# Files that a language or a framework starts by their name.
_STARTED = re.compile(
    r"(^|/)(__main__\.py|app/main\.py|manage\.py|[aw]sgi\.py|config\.ru|artisan|public/index\.php|Program\.cs"
    r"|(nuxt|next|astro|svelte)\.config\.\w+|(src|frontend)/(main|index)\.[jt]sx?)$"
)


def description(records: Mapping[str, Record], names: Collection[str] = ()) -> str:
    """The sentence in which the README says what the project is, rather than its news or its badges; or ""."""
    slogans: list[str] = []
    for section in _readme(records):
        for sentence in opening_sentences(_STYLING.sub("", section.content[:4000]), 12):
            words = [*WORD.findall(sentence.lower()), "", ""]
            is_its_deed = words[0] in names and len(words[1]) > 1 and words[1].endswith("s")
            if is_its_deed or (_DEFINES.search(" ".join(words[:6])) and not slogans) or _SUBJECT.match(sentence):
                return finished(sentence)
            slogans += [sentence.rstrip(" ·|")] * bool(_SLOGAN.match(sentence) and not _CLAUSE.match(sentence))
    return finished(slogans[0]) if slogans else ""


def own_names(modules: Modules, records: Mapping[str, Record]) -> list[str]:
    """In lower case: the subject of the README's "X is a ...", or else its heading and the folders of most code."""
    if subject := _SUBJECT.match(description(records)):
        return [subject[1].lower()]
    folders: Counter[str] = Counter()
    for path, weight in modules.weights.items():
        folders.update(dict.fromkeys(path.lower().split("/")[:-1], round(weight)))
    whole = sum(modules.weights.values())
    names = [folder for folder, weight in folders.items() if weight >= _NEARLY_ALL * whole]
    heading = WORD.findall(next((each.headings[0] for each in _readme(records)[:2] if each.headings), "").lower())
    return sorted({*names, *heading * (len(heading) == 1)})


def entry_points(
    modules: Modules, lines: Callable[[str], list[str] | None], allows: Callable[[str], bool]
) -> list[str]:
    """The commands that a manifest installs, the `main` functions that reach most code, and what starts by its name."""
    graph = modules.graph
    mains = (graph.node(index) for index in graph.named("main")[:200].tolist())
    # Elsewhere than in C#, `Main` is a name like any other, as of a component.
    starts = (node for node in mains if node.symbol.name == ("Main" if node.language == "csharp" else "main"))
    paths = {node.path for node in starts if node.kind in ("function", "method") and node.path in modules.weights}
    # A script drives the product from a small folder beside it, or reaches far less of it than its own start does.
    sizes = Counter(path.partition("/")[0] for path in modules.weights)
    inside = {path for path in paths if "/" not in path or sizes[path.partition("/")[0]] > _MINOR * sizes.total()}
    reach = {path: _reach(modules, path) for path in sorted(filter(allows, inside or paths))}
    found = sorted((path for path in reach if 2 * reach[path] > max(reach.values())), key=lambda path: -reach[path])
    if started := sorted(filter(allows, filter(_STARTED.search, modules.weights)), key=lambda path: path.count("/")):
        found = [path for path in found if reach[path] > _MINOR * len(modules.weights)] + started
    installed = [
        f"the command {code_span(name)} ({code_span(target)})"
        for manifest in ("pyproject.toml", "package.json")
        if manifest in graph.file_numbers and allows(manifest)
        for name, target in _installed(manifest, "\n".join(lines(manifest) or ()))
    ]
    return [*installed[:2], *map(short_path, dict.fromkeys(found))][:_ENTRY_POINTS]


def _installed(manifest: str, text: str) -> Iterator[tuple[str, str]]:
    with suppress(ValueError, AttributeError, RecursionError):
        if manifest == "package.json":
            data = json.loads(text)
            found = {basename(data.get("name", "")): each} if isinstance(each := data.get("bin", {}), str) else each
        else:
            data = tomllib.loads(text)
            found = data.get("project", {}).get("scripts") or data.get("tool", {}).get("poetry", {}).get("scripts", {})
        yield from ((name, target) for name, target in found.items() if isinstance(target, str))


def _reach(modules: Modules, start: str) -> int:
    seen, todo = {start}, [start]
    while todo:
        new = modules.uses[todo.pop()].keys() - seen
        seen |= new
        todo += new
    return len(seen)


def _readme(records: Mapping[str, Record]) -> list[Record]:
    """Its first sections."""
    sections = (record for record in records.values() if record.collection == DOCS and _README.fullmatch(record.path))
    return sorted(sections, key=lambda record: (record.path, record.start_line))[:_README_SECTIONS]
