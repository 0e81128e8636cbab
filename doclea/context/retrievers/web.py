"""The web results that the agent brought, ranked like everything else. Nothing is fetched."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from doclea.context.answer import WebProvenance
from doclea.context.candidate import Candidate, Content, Section
from doclea.context.excerpts.prose import ProseExcerpt
from doclea.embeddings.embedder import Embedder
from doclea.embeddings.models import Vector
from doclea.requests import WebResult
from doclea.text.markdown import contained, one_line
from doclea.text.sentences import Span, passage_spans
from doclea.text.terms import terms

# Only this much of a page is searched, and only its best passage by words is embedded.
_READ_CHARACTERS = 30_000
_EMBEDDED_RESULTS = 30
# The cosines between which a passage goes from unrelated to a sure answer.
_UNRELATED, _SURE = 0.15, 0.7
# Two pages that share this much of their word triples are one text.
_SAME_TEXT = 0.8
_LEAST = 400
_TRACKING = re.compile(r"(?<=[?&])(utm_\w+|ref|fbclid|gclid)=[^&]*&?")


def retrieve_web(
    results: Sequence[WebResult], query: str, vector: Vector | None, embedder: Embedder
) -> list[Candidate]:
    asked = dict.fromkeys(terms(query[:2000]))
    pages = [_passages(result, set(asked)) for result in results]
    holders = Counter(term for page in pages for term in set().union(*page.values()))
    rarity = {term: math.log(2 + len(pages) / (1 + holders[term])) for term in asked}

    def coverage(held: set[str]) -> float:
        return sum(rarity[term] for term in sorted(held)) / (sum(rarity.values()) or 1)

    best = [sorted(page, key=lambda span: -coverage(page[span]))[:3] for page in pages]
    words = [coverage(page[spans[0]]) for page, spans in zip(pages, best, strict=True)]
    candidates = []
    for place, at in enumerate(sorted(range(len(results)), key=lambda at: -words[at])):
        result, signals = results[at], {"words": words[at]}
        text = f"{result.title[:200]}. {result.content[slice(*best[at][0])]}"
        if vector is not None and place < _EMBEDDED_RESULTS and (passage := embedder.embed_query(text)) is not None:
            meaning = min(1.0, max(0.0, (float(passage @ vector) - _UNRELATED) / (_SURE - _UNRELATED)))
            signals = {"words": 0.35 * words[at], "meaning": 0.65 * meaning}
        candidate = Candidate(
            id=f"web:{at + 1}",
            title=result.title or result.url,
            source="web",
            relevance=sum(signals.values()) * (0.5 if vector is not None and "meaning" not in signals else 1),
            provenance=partial(WebProvenance, result.url[:2000]),
            content=partial(_content, result, best[at]),
            group=f"web:{at + 1}",
            terms=frozenset(pages[at][best[at][0]]),
            signals=signals,
        )
        candidates.append((candidate, result))
    return _without_repeats(sorted(candidates, key=lambda pair: -pair[0].relevance))


def _passages(result: WebResult, asked: set[str]) -> dict[Span, set[str]]:
    """Each with the question's terms that it or the title holds."""
    title, text = terms(result.title[:200]), result.content[:_READ_CHARACTERS]
    return {span: asked.intersection(title + terms(text[slice(*span)])) for span in passage_spans(text) or [(0, 0)]}


def _without_repeats(ranked: Sequence[tuple[Candidate, WebResult]]) -> list[Candidate]:
    candidates: list[Candidate] = []
    addresses: set[str] = set()
    texts: list[set[tuple[str, ...]]] = []
    for candidate, result in ranked:
        address, words = _address(result.url), terms(result.content[:3000])
        triples = {tuple(words[at : at + 3]) for at in range(max(1, len(words) - 2))}
        if address in addresses or any(len(triples & seen) >= _SAME_TEXT * len(triples | seen) for seen in texts):
            candidates.append(replace(candidate, exclusion="duplicate"))
        else:
            candidates.append(candidate)
            addresses |= {address} - {""}
            texts.append(triples)
    return candidates


def _address(url: str) -> str:
    bare = _TRACKING.sub("", url[:2000].strip().partition("#")[0]).rstrip("?&/")
    host, slash, path = bare.partition("://")[2].partition("/") if "://" in bare else bare.partition("/")
    return host.lower().removeprefix("www.") + slash + path


def _content(result: WebResult, passages: Sequence[Span]) -> Content:
    excerpt = ProseExcerpt(result.content, passages)

    def cut(size: int) -> Section:
        body, is_cut = excerpt.cut(size)
        lead = "" if body else contained(excerpt.first_line(160))
        title = one_line(result.title or result.url or "Untitled")
        return Section(title, lead=lead, body=body, footer=one_line(result.url, 500), is_cut=is_cut)

    return Content(len(result.content), cut, least=_LEAST)
