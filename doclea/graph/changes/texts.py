"""The texts that a change asks for, and that no catalog has."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from posixpath import dirname

from doclea.files.locales import is_source_catalog
from doclea.files.roles import Role, role_of
from doclea.graph.changes.diffs import Diff
from doclea.graph.extract.listings import stem_of
from doclea.graph.languages.conventions import opens_comment
from doclea.graph.store.words import Match, matches_in
from doclea.text.markdown import code_span, one_line

# i18next, vue-i18n, Rails and Laravel; and Thymeleaf.
_TRANSLATED = re.compile(
    r"""(?<!\w)(?:t|trans|trans_choice|__)\(\s*["'](?P<key>[\w.:-]{1,100})["']\s*[,)]"""
    r"""|\sth:[\w-]+="[^"]{0,200}?#\{(?P<message>[\w.-]{1,100})[(}]"""
)
_MAX_KEYS, _OTHER_KEYS = 200, 30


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
