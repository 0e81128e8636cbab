"""How a report names files and records, in the project's own words."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, commonpath, dirname

from doclea.graph.relations.subjects import some
from doclea.graph.store.code_graph import CodeGraph
from doclea.memory.record import DOCS, MEMORIES, Record
from doclea.text.markdown import one_line
from doclea.text.sentences import cut_text, sentence_spans

_FOLDERS_SHOWN = 3
_FEW_MODULES = 8
_SENTENCE_CHARACTERS = 170
# The files in which each language describes a whole folder.
_FOLDER_DOCS = ("__init__", "mod", "lib", "doc", "package-info", "package", "index")
# A heading's underline, a directive, a badge or markup of a page.
_NOT_A_SENTENCE = re.compile(
    r"[-=~*#^]{3}|[@<!#|>]|\[!|\[[^\]]*\]:|:\w[\w ]*: |\.\. |eslint|ts-|prettier|pylint|ruff:|type:"
)
_CODE = re.compile(r"[;{}]$| = |^(import|from|use|package) \S+( import|$)")
_ROLE = re.compile(
    r":[\w:]{1,20}:(?=`)|(?<=`)~[\w.]{0,100}\."
    r"|\{@(?:link|code|linkplain) #?([^{}]{1,100})\}|</?(?:p|b|i|em|code|c|summary)>"
)
_LINK = re.compile(r"\[([^\[\]]{1,100})\](?:\([^()]{0,300}\)|\[[^\[\]]{0,100}\]|(?= ))")


def listed(places: Sequence[str], limit: int) -> str:
    """`src/app/json/` and `src/app/views.py` give "json/, views.py in src/app/"."""
    outer = commonpath([dirname(place.removesuffix("/")) for place in places]) if len(places) > 1 else ""
    names = some(
        [short_path(place.removeprefix(outer).lstrip("/") or "./") for place in places[:limit]], limit, len(places)
    )
    return f"{names} in {short_path(f'{outer}/')}" if outer else names


def short_path(path: str) -> str:
    """Without the middle of a deep path, which on the JVM spells a package."""
    parts = path.removesuffix("/").split("/")
    kept = parts if len(parts) <= _FOLDERS_SHOWN + 2 else [parts[0], "...", *parts[-_FOLDERS_SHOWN + 1 :]]
    return one_line("/".join(kept) + "/" * path.endswith("/"))


def first_sentence(text: str) -> str:
    """The first real sentence of a docstring, on one line; "" if it starts with none."""
    sentence = next(opening_sentences(text[:1500], 4), "")
    return "" if _CODE.search(sentence) else finished(sentence)


def opening_sentences(text: str, paragraphs: int) -> Iterator[str]:
    for paragraph in text.split("\n\n")[:paragraphs]:
        lines = (line.strip() for line in paragraph.split("\n"))
        prose = _LINK.sub(r"\1", _ROLE.sub(r"\1", " ".join(line for line in lines if not _NOT_A_SENTENCE.match(line))))
        if spans := sentence_spans(prose):
            sentence = prose[slice(*spans[0])]
            if len(sentence.split()) > 2 or (len(sentence) > 5 and not sentence.isascii()):
                yield sentence


def finished(sentence: str) -> str:
    cut = one_line(cut_text(sentence, _SENTENCE_CHARACTERS), _SENTENCE_CHARACTERS)
    return plain(cut if cut[-1:] in ".!?。" else f"{cut.rstrip(':')}.")


def plain(text: str) -> str:
    """Text for the middle of a line, where it must open neither a code span nor an HTML tag."""
    pieces = text.replace("``", "`").split("`")
    pieces = pieces if len(pieces) % 2 else ["".join(pieces)]
    return "`".join(piece if at % 2 else piece.replace("<", "\\<") for at, piece in enumerate(pieces))


def docstring_of(graph: CodeGraph, paths: Sequence[str]) -> str:
    """What the outermost folder of some modules says of itself; or else, of a few, what the first says."""
    top = min((path.count("/") for path in paths), default=0)
    covers = [path for path in paths if basename(path).partition(".")[0] in _FOLDER_DOCS and path.count("/") == top]
    covers = [path for path in covers if all(other.startswith(dirname(path)) for other in paths)]
    for path in [*covers[:1], *paths[: len(paths) <= _FEW_MODULES]]:
        if sentence := first_sentence(graph.node(graph.nodes_in(path).start).symbol.doc):
            return sentence if len(paths) == 1 or path in covers else f"{one_line(basename(path))}: {sentence}"
    return ""


def record_name(record: Record, is_stale: bool) -> str:
    if record.collection == DOCS:
        origin = one_line(record.path) + f":{record.start_line}" * (record.start_line > 3)
    else:
        origin = record.type if record.collection == MEMORIES else one_line(record.collection)
    origin = f"personal {origin}" if record.scope == "personal" else origin
    mark = ", stale: its code has changed" if is_stale else ""
    return f'"{plain(one_line(record.title or record.content, 90))}" ({origin}{mark})'
