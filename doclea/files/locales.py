"""Telling by their paths the files that say the same thing in different human languages."""

import re
from collections.abc import Iterable

from doclea.files.roles import is_prose

# `de`, `pt-BR`, `zh_Hans` or `es-419`, as a folder, a file's name or the end of either.
_TAG = re.compile(r"(?<![^/._-])[a-z]{2,3}(?:[_-](?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3}|(?:in)?formal))*(?=/|\.\w+$|\.lproj/)")
_FOLDER = re.compile(r"(^|[/_.-])(i18n|l10n|lang(uage)?s?|locales?|messages|translations?)[/_.-]|\.lproj/", re.I)
_CATALOGS = (".po", ".arb", ".xlf", ".xliff", ".resx", "/strings.xml")
_TEXT_ENTRY = re.compile(r"""^[ \t]*+(?:\w++|"[^"\n]*+"|'[^'\n]*+') *+(?::|=>) *+["'`].*["'`],?[ \t]*+$""", re.M)
_STATEMENT = re.compile(r"""^[ \t]*+[\w"'$]""", re.M)
_ENTRIES_SHARE = 0.7


def translations(paths: Iterable[str]) -> list[list[str]]:
    """The groups of paths that differ only in a language tag, each with the English one first."""
    tagged: dict[tuple[str, str], dict[str, str]] = {}
    for path in sorted(known := set(paths)):
        if _FOLDER.search(path) or path.endswith(_CATALOGS) or is_prose(path):
            for tag in _TAG.finditer(path):
                tagged.setdefault((path[: tag.start()], path[tag.end() :]), {})[tag[0]] = path
    for (start, end), by_tag in tagged.items():
        # Java's bundle without a tag is the one that the others translate.
        if end == ".properties" and (base := start[:-1] + end) in known:
            by_tag |= {"en-base": by_tag["en"]} if "en" in by_tag else {}
            by_tag["en"] = base
    groups: list[list[str]] = []
    grouped: set[str] = set()
    for by_tag in sorted(tagged.values(), key=len, reverse=True):
        tags = sorted(by_tag, key=lambda tag: (tag not in ("en", "en-US", "en_US"), not _is_english(tag)))
        # `db.json` beside `ui.json` is no pair of languages.
        has_languages = _is_english(tags[0]) or any(len(tag) > 3 for tag in tags)
        if len(tags) > 1 and has_languages and grouped.isdisjoint(by_tag.values()):
            groups.append([by_tag[tag] for tag in tags])
            grouped.update(by_tag.values())
    return groups


def is_catalog(path: str) -> bool:
    """Whether it holds the strings of one language."""
    return bool(_FOLDER.search(path) or path.endswith(_CATALOGS)) and bool(_tags(path))


def is_catalog_in_code(path: str, text: str) -> bool:
    """Whether a file in a programming language is only a table of one language's strings, as Laravel's are."""
    return is_catalog(path) and len(_TEXT_ENTRY.findall(text)) > _ENTRIES_SHARE * len(_STATEMENT.findall(text))


def is_translation(path: str) -> bool:
    return is_catalog(path) and not any(map(_is_english, _tags(path)))


def is_source_catalog(path: str) -> bool:
    """Whether it may hold the strings that others are translated from, with a language's tag or without."""
    return bool(_FOLDER.search(path) or path.endswith(_CATALOGS)) and not is_translation(path)


def _tags(path: str) -> list[str]:
    """Three letters are far more often a word, such as `src` or `app`."""
    start = folder.start() if (folder := _FOLDER.search(path)) else 0
    return [tag for tag in _TAG.findall(path, start) if len(tag) != 3]


def _is_english(tag: str) -> bool:
    return tag[:3] in ("en", "en-", "en_")
