"""Loading an embedding model. The default runs on ONNX Runtime; any other needs the extra."""

import importlib
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doclea.errors import DocleaError
from doclea.settings import DEFAULT_EMBEDDING_MODEL

Vector = NDArray[np.float32]
Encoder = Callable[[list[str]], Vector]
"""Gives one row of unit length for each text."""

# The length that MiniLM was trained to read.
_MAX_TOKENS = 256
# No text needs more characters than this to fill those tokens, and tokenizing the rest would be wasted.
_MAX_CHARACTERS = 4000


def load_encoder(model: str) -> Encoder:
    return _load_onnx(model) if model == DEFAULT_EMBEDDING_MODEL else _load_sentence_transformer(model)


def import_sentence_transformers(model: str) -> Any:
    try:
        return importlib.import_module("sentence_transformers")
    except ImportError as error:
        raise DocleaError(f"the model {model} needs Doclea's sentence-transformers extra; install it") from error


def _load_sentence_transformer(name: str) -> Encoder:
    model = import_sentence_transformers(name).SentenceTransformer(name)

    def encode(texts: list[str]) -> Vector:
        return np.asarray(model.encode(texts, normalize_embeddings=True, show_progress_bar=False), np.float32)

    return encode


def _load_onnx(model: str) -> Encoder:
    # Its official builds report to Microsoft unless told not to: the newer heed the variable, the older the call.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = Tokenizer.from_file(_model_file(model, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    # Each caller brings its own thread, and with it its own priority.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(
        _model_file(model, "onnx/model_quantized.onnx"), options, providers=["CPUExecutionProvider"]
    )

    def encode_one(text: str) -> Vector:
        # One text a run: quantized vectors shift with their batch-mates, and a cached vector must not.
        cleaned = text[:_MAX_CHARACTERS].encode("utf-8", "replace").decode()
        ids = np.array([tokenizer.encode(cleaned).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(pooled / np.linalg.norm(pooled), np.float32)

    return lambda texts: np.stack([encode_one(text) for text in texts])


def _model_file(model: str, name: str) -> str:
    """A file that is already here is used without asking the hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(model, name)
    return cached if isinstance(cached, str) else hf_hub_download(model, name)
