"""Describes definitions for readers: spans, signatures and documentation."""

import re
from typing import cast

from doclea.graph.extract.outline import Definition, Outline
from doclea.graph.extract.scopes import FUNCTION
from doclea.graph.model import VALUE_KINDS, Symbol, SymbolKind

_MAX_SIGNATURE = 300
_MAX_DOC = 1000
_RULE = re.compile(r"[-=*]{10,}")
_OPENING_MARK = re.compile(r"^(?:/\*+!?|//[/!]*|\*+(?!\S)|#+:?|--+(?:\[\[)?) ?")
_AT_BRACKETS = re.compile(r"(?<=[(\[<])\n|,?\n(?=[)\]>])")
_ANNOTATIONS = (b"@", b"[", b"#[")
_LICENCE = re.compile(r"copyright|spdx-license|licen[sc]ed (?:under|to)|all rights reserved|@license", re.IGNORECASE)
_DIRECTIVES = ("!", "-*-", "go:", "+build", "@ts-", "eslint-", "@__", "#__", "frozen_string_literal", "type: ", "noqa")


class Describer:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.source = outline.source
        self._comments = self._by_last_line("comment")
        self._attributes = self._by_last_line("attribute")
        for definition in outline.definitions if self._attributes else ():
            # An attribute on a definition's own line is not the next one's.
            self._attributes.pop(self.source.line(definition.start), None)

    def symbols(self) -> list[Symbol]:
        return [self._symbol(definition) for definition in self.outline.definitions if definition.decl.is_symbol]

    def file_doc(self) -> str:
        docstring = self.outline.rules.docstring
        if docstring and (doc := docstring(self.outline.matches.root)):
            return "" if _LICENCE.match(doc) else doc[:_MAX_DOC]
        code = next((node for node in self.outline.matches.root.named_children if "comment" not in node.type), None)
        first_code = self.source.line(code.start_byte if code else len(self.source.data) + 1)
        starts = {self.source.line(definition.start) for definition in self.outline.definitions[:1]}
        for last in sorted(line for line in self._comments if line < first_code):
            below = self._comments.get(last + 1)
            if last + 1 in starts or (below and self.source.line(below[0]) == last + 1):
                continue
            if (doc := self._comment_above(last + 1)) and not _LICENCE.search(doc):
                return doc
        return ""

    def _by_last_line(self, role: str) -> dict[int, tuple[int, int]]:
        """The spans of the comments or attributes that begin their line."""
        source, found = self.source, {}
        for match in self.outline.matches.by_role[role]:
            start, end = match.node.start_byte, match.node.end_byte
            line_start = source.line_starts[source.line(start) - 1]
            if start - line_start < _MAX_SIGNATURE and not source.data[line_start:start].strip():
                found[source.line(end - 1)] = (start, end)
        return found

    def _symbol(self, definition: Definition) -> Symbol:
        decl, match, line = definition.decl, definition.match, self.source.line
        assert match is not None
        first = line(definition.start)
        while first - 1 in self._attributes:
            first = line(self._attributes[first - 1][0])
        inner = definition.own.match if definition.own and definition.own.match else match
        body, docstring = inner.get("body"), self.outline.rules.docstring
        doc = docstring(body) if docstring and body is not None else ""
        if documentation := self.outline.rules.documentation:
            doc = documentation(match.node)
        return Symbol(
            key=decl.key,
            name=decl.name,
            qualified_name=definition.qualified_name,
            kind=cast(SymbolKind, "type" if decl.kind == "extension" else decl.kind),
            start_line=first,
            end_line=line(max(definition.end - 1, definition.start)),
            name_line=line((match.get("name") or match.node).start_byte),
            signature=self._signature(definition, body.start_byte if body is not None else match.node.end_byte),
            doc=doc[:_MAX_DOC] or self.outline.rules.plain_doc(self._comment_above(first)) or self._detached_doc(first),
            parent=definition.parent_symbol,
            is_stub=decl.is_stub,
        )

    def _signature(self, definition: Definition, end: int) -> str:
        assert definition.match is not None
        start = definition.match.start
        if self.source.line(start) == self.source.line(definition.start):
            start = definition.start
        name_line = self.source.line((definition.match.get("name") or definition.match.node).start_byte)
        if (
            self.source.data.startswith(_ANNOTATIONS, start)
            and (after := self.source.line_starts[name_line - 1]) > start
        ):
            start = min(after, end)
        for comment in self._comments_before(end, start):
            end = comment
        text = self.source.between(start, min(end, start + 8 * _MAX_SIGNATURE))
        if definition.decl.kind in VALUE_KINDS:
            text = text.partition("{\n")[0]
        if "\n" in text:
            text = _unwrapped(text, definition.decl.name)
        text = " ".join(text.split())
        if definition.own is not None and definition.own.kind == FUNCTION:
            text = text.removesuffix("=>")
        text = text.rstrip(" :;,{=\\")
        return text if len(text) <= _MAX_SIGNATURE else text[: _MAX_SIGNATURE - 1] + "…"

    def _comments_before(self, end: int, limit: int) -> list[int]:
        """The starts of the comment lines that stand between a header and its body, last first."""
        starts = []
        line = self.source.line(end) - 1
        while (span := self._comments.get(line)) and span[0] > limit:
            starts.append(span[0])
            line = self.source.line(span[0]) - 1
        return starts

    def _detached_doc(self, line: int) -> str:
        """A `/** ... */` comment with one blank line after it, unless it opens the file or a section."""
        span, starts = self._comments.get(line - 2), self.source.line_starts
        if not span or not span[0] or not self.source.data.startswith(b"/**", span[0]):
            return ""
        is_banner = _RULE.search(self.source.between(*span))
        if is_banner or self.source.between(starts[line - 2], starts[line - 1]).strip():
            return ""
        return self._comment_above(line - 1)

    def _comment_above(self, line: int) -> str:
        if line - 1 not in self._comments:
            return ""
        lines: list[str] = []
        while span := self._comments.get(line - 1):
            text = self.source.between(span[0], min(span[1], span[0] + 8 * _MAX_DOC)).rstrip().removesuffix("*/")
            lines += [_OPENING_MARK.sub("", part.strip()).rstrip() for part in reversed(text.split("\n"))]
            line = self.source.line(span[0])
        said = (part for part in reversed(lines) if not (part.startswith(_DIRECTIVES) or _RULE.fullmatch(part)))
        return "\n".join(said).strip()[:_MAX_DOC]


def _unwrapped(header: str, name: str) -> str:
    """Without the annotations on its first lines, and with no break next to a bracket."""
    lines = [line.strip() for line in header.split("\n")]
    while len(lines) > 1 and lines[0].startswith("@") and name not in lines[0].split("(")[0]:
        del lines[0]
    return _AT_BRACKETS.sub("", "\n".join(lines))
