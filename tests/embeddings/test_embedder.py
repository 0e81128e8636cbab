import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from doclea import Project
from doclea.embeddings.embedder import Embedder, text_key
from doclea.settings import DEFAULT_EMBEDDING_MODEL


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
        return lambda texts: (half := embedder._loaded(texts)[:, :192]) / np.linalg.norm(half, axis=1, keepdims=True)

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


def test_the_runtime_is_told_to_report_to_nobody_before_it_is_imported(embedder):
    script = (
        "import os, sys; from doclea.embeddings import models;"
        "sys.addaudithook(lambda event, on: event == 'import' and on[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')));"
        "models.load_encoder(models.DEFAULT_EMBEDDING_MODEL)"
    )
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=unset).split() == [b"1"]
