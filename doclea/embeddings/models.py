"""Loading an embedding model. The default runs on ONNX Runtime; any other needs the extra."""

import importlib
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from doclea.embeddings.hub import check_hub, disable_telemetry, open_model_file
from doclea.errors import DocleaError
from doclea.settings import DEFAULT_EMBEDDING_MODEL

Vector = NDArray[np.float32]

_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# The query and document prompts of models that need them, but say so only in their model cards.
_PROMPTS = (
    (r"\be5-(?!.*instruct)", "query: ", "passage: "),
    (r"\b(nomic-embed-text|modernbert-embed)", "search_query: ", "search_document: "),
    (r"\bbge-(small|base|large)-en", "Represent this sentence for searching relevant passages: ", ""),
)
# The length that MiniLM was trained to read.
_MAX_TOKENS = 256
# No text needs more characters than this to fill those tokens, and tokenizing the rest would be wasted.
_MAX_CHARACTERS = 4000


class Encoder(Protocol):
    def __call__(self, texts: list[str], is_query: bool = False) -> Vector:
        """One row of unit length for each text."""


def load_encoder(model: str) -> Encoder:
    return _load_onnx(model) if model == DEFAULT_EMBEDDING_MODEL else _load_sentence_transformer(model)


def load_with_extra(kind: str, model: str, **options: object) -> Any:
    """An instance of one of the classes of `sentence_transformers`. A model that is here is used without the hub."""
    disable_telemetry()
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
    if model == DEFAULT_EMBEDDING_MODEL:
        return model
    if not (folder := Path(model)).is_dir():
        return f"{model} with prompts"
    files = sorted(path for pattern in ("[!.]*", "[!.]*/*") for path in folder.glob(pattern) if path.is_file())
    return f"{[(str(path.absolute()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]} with prompts"


def prompts_of(model: str, declared: Mapping[str, str]) -> tuple[str, str]:
    """What goes before a query and before a document: as the model's own files declare, or else by its name."""
    query = declared.get("query") or ""
    document = next(filter(None, map(declared.get, ("document", "passage", "corpus"))), "")
    by_name = ((each[1], each[2]) for each in _PROMPTS if re.search(each[0], Path(model).name.lower()))
    return (query, document) if query or document else next(by_name, ("", ""))


def _load_sentence_transformer(name: str) -> Encoder:
    model = load_with_extra("SentenceTransformer", name)
    query, document = prompts_of(name, model.prompts)

    def encode(texts: list[str], is_query: bool = False) -> Vector:
        method, prompt = (model.encode_query, query) if is_query else (model.encode_document, document)
        vectors = method(texts, prompt=prompt or None, normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, np.float32)

    return encode


def _load_onnx(model: str) -> Encoder:
    disable_telemetry()
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()  # Its older releases ignore the variable.
    tokenizer = open_model_file(model, _DEFAULT_REVISION, "tokenizer.json", Tokenizer.from_file)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    # Inference runs on the caller's thread, and so at that thread's priority.
    options.intra_op_num_threads = 1
    # Every length of text would keep buffers of its own.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    options.log_severity_level = 3
    start = partial(onnxruntime.InferenceSession, sess_options=options, providers=["CPUExecutionProvider"])
    session = open_model_file(model, _DEFAULT_REVISION, "onnx/model_quantized.onnx", start)

    def encode_one(text: str) -> Vector:
        # One text a run: quantized vectors shift with their batch-mates, and a cached vector must not.
        cleaned = text[:_MAX_CHARACTERS].encode("utf-8", "replace").decode()
        ids = np.array([tokenizer.encode(cleaned).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled = session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(pooled / np.linalg.norm(pooled), np.float32)

    return lambda texts, is_query=False: np.stack([encode_one(text) for text in texts])
