"""Fitting the code search's weights: those under which the labels are likeliest, kept near the current ones."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from doclea.arrays import Scores
from doclea.context.retrievers.kag import corpus_of
from doclea.context.retrievers.rag import anchored_code, search_records
from doclea.context.weights import weights_from
from doclea.errors import DocleaError
from doclea.indexing.snapshot import Snapshot
from doclea.query import read_query
from doclea.results import Result
from doclea.search.confidence import confidence_signals
from doclea.search.ranking import search, table_shares
from doclea.search.weights import SIGNALS, TABLES
from doclea.settings import Settings
from doclea.tuning.labels import Case, Target
from doclea.tuning.scoring import Summary, is_code, rewritten, score, summarize

Ranking = dict[str, dict[str, float]]
Weights = NDArray[np.float64]
Loss = Callable[[Weights], tuple[float, Weights]]
"""Gives a loss and its gradient."""

# The pull towards the current weights keeps a handful of questions from moving them far.
_CAUTION = 0.5
_MIN_QUESTIONS = 5
_RECORDS_SEARCHED = 10


@dataclass(frozen=True)
class Example:
    shares: Scores
    """How much each of `TABLES` counts for it."""
    signals: Scores
    """Passages by `SIGNALS`."""
    targets: NDArray[np.bool_]
    """Targets by passages. There are none for a question that the project cannot answer."""
    confidence: Scores
    weight: float = 1.0


class Tuning(Result, frozen=True):
    before: Summary
    after: Summary
    """Each question scored by weights that were fitted without it."""
    folds: int
    ranking: Ranking
    """Fitted to all the questions."""


def tune(
    snapshot: Snapshot, cases: Sequence[Case], settings: Settings, folds: int, budget: int | None = None
) -> Tuning:
    cases = [case for case in cases if not case.relevant or any(is_code(snapshot, target) for target in case.relevant)]
    if (count := sum(bool(case.relevant) for case in cases)) < _MIN_QUESTIONS:
        raise DocleaError(f"Give at least {_MIN_QUESTIONS} questions whose answers are code; these have {count}.")
    random.Random(0).shuffle(cases)
    folds = min(folds, len(cases))
    examples = [example_of(snapshot, case, settings) for case in cases]
    after = []
    for fold in range(folds):
        ranking = fit([example for at, example in enumerate(examples) if at % folds != fold], settings.ranking)
        fitted = settings.model_copy(update={"ranking": settings.ranking | ranking})
        after += [score(snapshot, case, fitted, budget) for case in cases[fold::folds]]
    before = [score(snapshot, case, settings, budget) for case in cases]
    return Tuning(summarize(before), summarize(after), folds, fit(examples, settings.ranking))


def example_of(snapshot: Snapshot, case: Case, settings: Settings) -> Example:
    rewrite, weights, graph = rewritten(case, settings), weights_from(settings.ranking), snapshot.graph
    names = {*snapshot.entities.own_names, snapshot.root.name}
    query = read_query(rewrite.query, case.keywords, rewrite.code_background, names).without_project_name(names)
    vector = snapshot.embedder.embed_query(query.summary)
    anchored = anchored_code(search_records(snapshot, query, vector, case.filters, weights.memory, _RECORDS_SEARCHED))
    pool = search(corpus_of(snapshot, case.filters), query, weights, lambda: anchored).pool
    places = [(graph.node(graph.passages.node[at]), graph.passages.lines(at)) for at in pool.passages.tolist()]

    def holders(target: Target) -> list[bool]:
        return [target.holds(node.id, node.path, lines.start - 1, lines.stop) for node, lines in places]

    targets = np.array([holders(target) for target in case.relevant], bool).reshape(len(case.relevant), len(places))
    return Example(table_shares(query, pool), pool.signals, targets, confidence_signals(query, pool.matches))


def fit(examples: Sequence[Example], current: Mapping[str, Mapping[str, float]]) -> Ranking:
    """The tables that these examples say something about."""
    weights, ranking = weights_from(current), {}
    if found := [each for each in examples if each.targets.any()]:
        start = np.array([astuple(getattr(weights, table)) for table in TABLES])
        fitted = _minimized(lambda flat: _total([surprise(each, flat) for each in found]), start.ravel(), _CAUTION)
        rows = zip(TABLES, fitted.reshape(start.shape), np.sum([each.shares for each in found], axis=0), strict=True)
        ranking = {table: dict(zip(SIGNALS, row.tolist(), strict=True)) for table, row, share in rows if share}
    if len({not len(each.targets) for each in examples}) == 2:
        start = np.array(astuple(weights.confidence))
        fitted = _minimized(lambda flat: _total([_doubt(each, flat) for each in examples]), start, _CAUTION / 10)
        ranking["confidence"] = dict(zip(asdict(weights.confidence), fitted.tolist(), strict=True))
    return ranking


def surprise(example: Example, weights: Weights) -> tuple[float, Weights]:
    """How unlikely a softmax over the passages makes the labels, in nats. It shows gains too small to change a rank.

    `weights` are those of `TABLES`, one after another.
    """
    scores = example.signals @ (example.shares @ weights.reshape(len(TABLES), -1)).astype(np.float32)
    odds = np.exp(scores - scores.max()).astype(np.float64) + 1e-30
    right = example.targets[example.targets.any(axis=1)] * odds
    total = right.sum(axis=1, keepdims=True)
    slope = (odds / odds.sum() - (right / total).mean(axis=0)).astype(np.float32) @ example.signals
    loss = -float(np.log(total / odds.sum()).mean())
    return example.weight * loss, example.weight * np.outer(example.shares, slope).ravel().astype(np.float64)


def _doubt(example: Example, weights: Weights) -> tuple[float, Weights]:
    """The logistic loss of judging whether the question has an answer."""
    signals = example.confidence * (1 if len(example.targets) else -1)
    margin = float(signals @ weights)
    return example.weight * float(np.logaddexp(0, -margin)), -example.weight * signals / (1 + np.exp(margin))


def _total(losses: Sequence[tuple[float, Weights]]) -> tuple[float, Weights]:
    return sum(loss for loss, _ in losses), np.sum([slope for _, slope in losses], axis=0)


def _minimized(loss: Loss, start: Weights, caution: float) -> Weights:
    from scipy.optimize import minimize

    def cautious(weights: Weights) -> tuple[float, Weights]:
        total, slope = loss(weights)
        return total + caution * float(np.sum((weights - start) ** 2)), slope + 2 * caution * (weights - start)

    fitted = minimize(cautious, start, method="L-BFGS-B", jac=True, bounds=[(0, 50)] * len(start), tol=1e-6).x
    return np.asarray(np.round(fitted, 2))
