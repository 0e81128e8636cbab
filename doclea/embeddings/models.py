"""Loading an embedding model. The default runs on ONNX Runtime; any other needs the extra."""

import importlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doclea.embeddings.hub import check_hub, open_model_file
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


def load_with_extra(kind: str, model: str, **options: object) -> Any:
    """An instance of one of the classes of `sentence_transformers`. A model that is here is used without the hub."""
    try:
        load = getattr(importlib.import_module("sentence_transformers"), kind)
    except ImportError as error:
        raise DocleaError(f"the model {model} needs Doclea's sentence-transformers extra; install it") from error
    try:
        return load(model, local_files_only=True, **options)
    except (OSError, ValueError):
        if Path(model).is_absolute() or Path(model).is_dir():
            raise
    check_hub(model, "config.json")
    return load(model, **options)


def model_identity(model: str) -> str:
    """What a model's vectors are filed under. A folder's model can be trained further and keep its name."""
    if model == DEFAULT_EMBEDDING_MODEL or not (folder := Path(model)).is_dir():
        return model
    files = sorted(path for pattern in ("[!.]*", "[!.]*/*") for path in folder.glob(pattern) if path.is_file())
    return repr([(str(path.absolute()), path.stat().st_size, path.stat().st_mtime_ns) for path in files])


def _load_sentence_transformer(name: str) -> Encoder:
    model = load_with_extra("SentenceTransformer", name)

    def encode(texts: list[str]) -> Vector:
        return np.asarray(model.encode(texts, normalize_embeddings=True, show_progress_bar=False), np.float32)

    return encode


def _load_onnx(model: str) -> Encoder:
    # Its official builds report to Microsoft unless told not to: the newer heed the variable, the older the call.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    tokenizer = open_model_file(model, "tokenizer.json", Tokenizer.from_file)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    # Each caller brings its own thread, and with it its own priority.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    start = partial(onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
    session = open_model_file(model, "onnx/model_quantized.onnx", start)

    def encode_one(text: str) -> Vector:
        # One text a run: quantized vectors shift with their batch-mates, and a cached vector must not.
        cleaned = text[:_MAX_CHARACTERS].encode("utf-8", "replace").decode()
        ids = np.array([tokenizer.encode(cleaned).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(pooled / np.linalg.norm(pooled), np.float32)

    return lambda texts: np.stack([encode_one(text) for text in texts])
