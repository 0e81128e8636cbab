import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from doclea import Project
from doclea.embeddings.embedder import Embedder
from doclea.embeddings.models import prompts_of
from doclea.settings import DEFAULT_EMBEDDING_MODEL
from doclea.text.keys import text_key


@pytest.mark.parametrize("damage", [b"\xff" * 768, bytes(768), b"odd", b""], ids=["nan", "zeros", "short", "empty"])
def test_a_damaged_vector_is_computed_again(embedder, tmp_path, damage):
    texts = ["one", "two", "three"]
    with closing(Embedder(DEFAULT_EMBEDDING_MODEL, tmp_path)) as own:
        own._loaded = embedder._loaded
        sound = own.embed(texts)
        with closing(sqlite3.connect(next(tmp_path.glob("vectors/*.sqlite")))) as connection, connection:
            connection.execute("UPDATE vectors SET vector = ? WHERE key = ?", (damage, text_key("two")))
        assert own.cached([text_key("two")]) == {}
        assert np.array_equal(own.embed(texts), sound)
        assert len(own.cached(list(map(text_key, texts)))) == 3


def test_another_model_gets_vectors_of_its_own(shop, embedder, monkeypatch):
    def halved(model):
        def encode(texts, is_query=False):
            half = embedder.encode(texts)[:, :192]
            return half / np.linalg.norm(half, axis=1, keepdims=True)

        return encode

    with Project.open(shop.root) as project:
        project.scan()
    monkeypatch.setattr("doclea.embeddings.embedder.load_encoder", halved)
    with Project.open(shop.root, settings={"embedding_model": "half"}) as project:
        assert project.status().index.progress.vector_coverage == 0
        answer = project.context("when is the data copied for safekeeping?")
        assert (answer.metadata.vector_coverage, "cold storage" in answer.text) == (1, True)


def test_a_folder_whose_model_changed_gets_new_vectors(tmp_path):
    weights = tmp_path / "model" / "model.safetensors"
    weights.parent.mkdir()
    keys = []
    for content in (b"old", None, b"newer"):
        if content:
            weights.write_bytes(content)
        keys.append(Embedder(str(weights.parent), tmp_path).model_key)
    assert keys[0] == keys[1] != keys[2]


def test_the_libraries_are_told_to_report_to_nobody_before_they_are_imported(embedder):
    script = (
        "import os, sys; from doclea.embeddings import models;"
        "sys.addaudithook(lambda event, on: event == 'import' and on[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')));"
        "models.load_encoder(models.DEFAULT_EMBEDDING_MODEL);"
        "print(sys.modules['huggingface_hub.constants'].HF_HUB_DISABLE_TELEMETRY)"
    )
    unset = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    assert subprocess.check_output([sys.executable, "-c", script], env=unset).split() == [b"1", b"True"]


@pytest.mark.parametrize(
    ("model", "declared", "expected"),
    [
        ("intfloat/multilingual-e5-base", {"query": "", "document": ""}, ("query: ", "passage: ")),
        ("/models/nomic-embed-text-v1.5", {}, ("search_query: ", "search_document: ")),
        ("intfloat/e5-small-v2", {"query": "q: ", "document": "", "passage": "p: "}, ("q: ", "p: ")),
        ("/e5-trials/all-MiniLM-L12-v2", {}, ("", "")),
    ],
)
def test_a_model_gets_the_prompts_that_it_was_trained_with(model, declared, expected):
    assert prompts_of(model, declared) == expected
