"""A model that reads a question and a passage together. It is slow, and needs the sentence-transformers extra."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from doclea.embeddings.loading import Loadable
from doclea.embeddings.models import load_with_extra

_MAX_TOKENS = 256


class CrossEncoder(Loadable[Any]):
    def __init__(self, model: str) -> None:
        super().__init__(lambda: load_with_extra("CrossEncoder", model, max_length=_MAX_TOKENS))

    def log_odds(self, query: str, passages: Sequence[str]) -> list[float] | None:
        """That each passage answers the query; None while the model is not ready."""
        if self._loaded is None:
            return None
        pairs, raw = [(query, passage) for passage in passages], import_module("torch").nn.Identity()
        return [float(score) for score in self._loaded.predict(pairs, activation_fn=raw, show_progress_bar=False)]
