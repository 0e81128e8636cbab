"""Masking secrets. A text is masked whole, as it is read, so no index holds a secret and no excerpt can halve one.

Only the value is replaced, and never a line end or a quote, so line numbers hold and code still parses.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from doclea.text.secrets.assignments import assigned_secrets, kubernetes_secrets
from doclea.text.secrets.formats import credentials_in_addresses, private_keys, provider_tokens
from doclea.text.secrets.values import MASK, Span
from doclea.text.sentences import merged

__all__ = [
    "MASK",
    "MaskedLines",
    "credential_in",
    "mask_credentials",
    "mask_secrets",
    "mask_value",
    "with_secrets_restored",
]

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_CONTEXT_CHARACTERS = 24


def mask_secrets(text: str, path: str = "") -> str:
    """The path tells code, where a bare word is a variable, from settings, where it is a value. Without one: prose."""
    return _masked(text, _spans(text, path))


def mask_credentials(text: str) -> str:
    """Only the secrets whose format leaves no doubt, which can be told in any mix of code, prose and JSON."""
    return _masked(text, _apart(text, [*private_keys(text), *(span for span, _ in provider_tokens(text))]))


def _masked(text: str, spans: Iterator[Span]) -> str:
    pieces, at = list[str](), 0
    for start, end in spans:
        pieces += text[at:start], MASK
        at = end
    return "".join([*pieces, text[at:]])


def mask_value(name: str, value: str) -> str:
    """Of a pair, whose name may say that the value is a secret."""
    setting = f'{"_".join(name[-60:].split())} = "{value[:200]}"'
    return MASK if mask_secrets(setting).endswith(f' = "{MASK}"') else mask_secrets(value)


class MaskedLines(list[str]):
    """A file's lines as they may be shown. `original` is only for fingerprints, which must see a secret change."""

    def __init__(self, text: str, masked: str) -> None:
        super().__init__(masked.removesuffix("\n").split("\n"))
        self._unmasked = None if masked == text else text.removesuffix("\n").split("\n")

    @property
    def original(self) -> list[str]:
        return self._unmasked or self


def credential_in(text: str, known: str = "") -> str | None:
    """The kind of the first secret whose format leaves no doubt, such as "a GitHub token", unless `known` has it."""
    found = [*((span, "a private key") for span in private_keys(text)), *provider_tokens(text)]
    return next((kind for (start, end), kind in found if text[start:end] not in known), None)


def with_secrets_restored(edited: str, original: str) -> str | None:
    """An edit of the masked `original`, with each mask made its secret again. None if it is unclear which that is.

    A mask is recognised by the text just before it on its line.
    """
    if MASK not in edited or not (spans := list(_spans(original, ""))):
        return edited
    written = [match.span() for match in re.finditer(re.escape(MASK), original)]
    values = (original[start:end] for start, end in sorted({*spans, *written}))
    by_context = defaultdict(list)
    for context, value in zip(_contexts(mask_secrets(original)), values, strict=False):
        by_context[context].append(value)
    contexts = _contexts(edited)
    if any(len(by_context[context]) != count for context, count in Counter(contexts).items()):
        return None
    first, *rest = edited.split(MASK)
    return first + "".join(by_context[context].pop(0) + after for context, after in zip(contexts, rest, strict=True))


def _contexts(masked: str) -> list[str]:
    return [before[-_CONTEXT_CHARACTERS:].rpartition("\n")[2].strip() for before in masked.split(MASK)[:-1]]


def _spans(text: str, path: str) -> Iterator[Span]:
    found = [
        *private_keys(text),
        *(span for span, _ in provider_tokens(text)),
        *credentials_in_addresses(text),
        *assigned_secrets(text, path),
        *kubernetes_secrets(text),
    ]
    return _apart(text, found)


def _apart(text: str, found: list[Span]) -> Iterator[Span]:
    """In order, apart from each other, and each within one line."""
    return (line.span() for start, end in merged(found) for line in _LINE.finditer(text, start, end))
