"""What a change needs that no existing line shows: a new key's text, a migration, another dialect's column."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from posixpath import basename, dirname

from doclea.files.locales import is_source_catalog
from doclea.files.roles import Role, migrations_folder, role_of
from doclea.graph.changes.diffs import Diff
from doclea.graph.changes.history import commits_before
from doclea.graph.changes.symbols import SymbolChange
from doclea.graph.extract.listings import stem_of
from doclea.graph.languages.conventions import is_stored, opens_comment
from doclea.graph.relations.occurrences import symbols_named
from doclea.graph.store.words import Match, matches_in
from doclea.text.markdown import code_span, counted, one_line

# i18next, vue-i18n, Rails and Laravel; and Thymeleaf.
_TRANSLATED = re.compile(
    r"""(?<!\w)(?:t|trans|trans_choice|__)\(\s*["'](?P<key>[\w.:-]{1,100})["']\s*[,)]"""
    r"""|\sth:[\w-]+="[^"]{0,200}?#\{(?P<message>[\w.-]{1,100})[(}]"""
)
_MAX_KEYS, _OTHER_KEYS = 200, 30
# Of a file's commits, so many and this share came with a migration if its fields are a database's columns.
_LEAST_COMMITS, _LEAST_SHARE = 2, 0.5


def undefined_keys(diff: Diff) -> Iterator[tuple[str, Match, str]]:
    """The added lines that ask for a text which no catalog has. Only a key's last part is sought, to be safe."""
    asked = [
        (file.path, Match(line, text, *found.span(found.lastgroup or 0)))
        for file in diff.files
        if role_of(file.path) != Role.TEST and file.path not in diff.left_out
        for line, text in zip(file.added, file.added_text, strict=True)
        for found in _TRANSLATED.finditer(text[:1000])
        if not opens_comment(text[: found.start()])
    ]
    paths = sorted(filter(is_source_catalog, diff.after.indexed.texts.listing.files)) if asked else []
    catalogs = {path: source.text for path in paths if (source := diff.after.source(path))}

    def holders(key: str) -> list[str]:
        last = re.split("[.:]", key)[-1]
        return [path for path, text in catalogs.items() if matches_in(text, last) or f"{last}_other" in text]

    for path, match in asked[:_MAX_KEYS] if catalogs else ():
        key = match.text[match.start : match.end]
        if not holders(key) and (home := _usual_catalog(diff, path, holders)):
            # In Laravel and i18next, a key may start with its file's name.
            named = (each for each in catalogs if stem_of(each) == re.split("[.:]", key)[0])
            home = next((each for each in named if dirname(each) == dirname(home)), home)
            yield path, match, f"asks for the text {code_span(key)}, which is not in {one_line(home, 200)}"


def _usual_catalog(diff: Diff, path: str, holders: Callable[[str], list[str]]) -> str | None:
    """Where the file's other keys are. If none is anywhere, its texts come from elsewhere."""
    text = source.text if (source := diff.after.source(path)) else ""
    keys = {found[found.lastgroup or 0] for found in islice(_TRANSLATED.finditer(text), _OTHER_KEYS)}
    homes = Counter(home for key in sorted(keys) for home in holders(key))
    return homes.most_common(1)[0][0] if homes else None


def other_schemas(diff: Diff, changes: Sequence[SymbolChange]) -> dict[str, str]:
    """The untouched files that declare a table whose columns changed, as there is one for each database."""
    graph, found = diff.after.indexed.graph, {}
    for item in (each.item for each in changes if each.item.kind == "field" and each.status != "reformatted"):
        if is_stored(item.language, item.kind) and not migrations_folder(item.path):
            for node in symbols_named(graph, item.name.rpartition(".")[0]):
                if is_stored(node.language, node.kind) and not (
                    node.path in diff.touched or migrations_folder(node.path)
                ):
                    found[node.path] = f"also declares {code_span(node.label)}, whose columns changed"
    return found


def missing_migration(diff: Diff, changes: Sequence[SymbolChange]) -> tuple[str, str] | None:
    """The folder, and why it needs a new file."""
    fields = [
        each.item
        for each in changes
        if each.item.kind == "field"
        and (is_stored(each.item.language, "field") or not each.item.last_name.isupper())
        and not each.item.text.lstrip().startswith(("self.", "this."))  # A column is declared, not assigned.
        and each.status in ("added", "removed", "renamed", "changed")
        and (each.status != "changed" or is_stored(each.item.language, "field"))
    ]
    present = diff.after.indexed.texts.listing.files.keys()
    if not fields or any(map(migrations_folder, diff.touched)):
        return None
    commits = commits_before(diff.after.indexed.root, diff.span.start or "HEAD", present)
    for path, field in {each.path: each for each in fields[::-1]}.items():
        own = [paths for paths in commits if path in paths]
        folders = Counter(folder for paths in own for folder in set(map(migrations_folder, paths)) - {""})
        for folder, count in folders.most_common(1):
            if count >= max(_LEAST_COMMITS, _LEAST_SHARE * len(own)):
                often = f"{count} of {counted(len(own), 'commit')} to {code_span(basename(path))}"
                return folder, f"has no new migration for {code_span(field.name)}; one came with {often}"
    return None
