"""Memories and code bring each other, and a memory knows when its code has moved on."""

import pytest

from doclea import DocleaError

STALE = "the code has changed since this was written"
NOTE = "Agreed with the accountants in March; never round in the customer's favour."


def test_a_symbol_and_its_memory_bring_each_other(project):
    stored = project.store(NOTE, symbols=["vat_for"])
    assert [(anchor.symbol, anchor.path) for anchor in stored.anchors] == [("vat_for", "shop/billing/taxes.py")]
    assert NOTE in project.context("vat_for").text
    answer = project.context("what did we agree with the accountants about the customer")
    assert next(entry.code.name for entry in answer.evidence if entry.code and entry.included) == "vat_for"


def test_a_memory_is_stale_from_a_change_until_it_is_confirmed(project, shop):
    stored = project.store(NOTE, symbols=["vat_for"])
    written = (shop.root / stored.path).read_bytes()
    (shop.root / "shop/billing/taxes.py").unlink()
    shop.write(
        {"shop/vat.py": "def vat_for(\n    cents, country\n):\n    # Down.\n    return cents*RATES[country]//100\n"}
    )
    text = project.context("vat_for").text
    assert NOTE in text
    assert STALE not in text

    shop.write({"shop/vat.py": "def vat_for(cents, country):\n    return round(cents * RATES[country] / 100)\n"})
    assert STALE in project.context("vat_for").text
    assert [memory.id for memory in project.search(filters={"stale": True})] == [stored.id]
    assert not project.context("vat_for", filters={"stale": False}).metadata.rag_sections
    assert (shop.root / stored.path).read_bytes() == written

    project.store(id=stored.id, tags=["money"])
    assert STALE in project.context("vat_for").text
    project.store(id=stored.id, confirm=True)
    assert STALE not in project.context("vat_for").text

    shop.write({"shop/vat.py": ""})
    assert "`vat_for` removed" in project.context("what did we agree with the accountants").text


def test_an_insight_marks_a_stale_decision_too(project, shop):
    project.store(NOTE, title="Round down", type="decision", symbols=["vat_for"])
    project.scan()
    assert '"Round down" (decision)' in project.context("what are the main parts?").text
    shop.write({"shop/billing/taxes.py": "def vat_for(cents, country):\n    return 0\n"})
    text = project.context("what are the main parts?").text
    assert '"Round down" (decision, stale: its code has changed)' in text
    assert '"Round down" (decision)' not in text
    assert "Round down" not in project.context("what are the main parts?", filters={"stale": False}).text


def test_paths_narrow_commits_by_the_files_that_they_touched(project, shop):
    shop.commit("Start")
    shop.write({"web/cart.ts": "export const ROUNDING = 1;\n"})
    shop.commit("Round prices up\n\nBecause the auditors told us to.")
    assert "auditors told us" in project.context("why round prices", filters={"paths": "web"}).text
    assert "auditors told us" not in project.context("why round prices", filters={"paths": "shop"}).text


def test_an_unknown_symbol_stores_nothing(project):
    with pytest.raises(DocleaError, match="vat_for"):
        project.store(NOTE, symbols=["vat_fro"])
    assert project.search() == []


def test_why_brings_the_commits_that_shaped_a_symbol(project, shop):
    shop.commit("Start")
    source = (shop.root / "shop/billing/taxes.py").read_text(encoding="utf-8")
    shop.write({"shop/billing/taxes.py": source.replace("// 100", "// 100 if cents > 0 else 0")})
    shop.commit("Spare credit notes\n\nThe auditors told us that negative amounts must be booked without any levy.")
    assert "The auditors told us" in project.context("why is vat_for like this?").text
    assert "The auditors told us" not in project.context("vat_for").text


def test_a_superseded_memory_gives_way(project):
    old = project.store("Sessions are kept in Redis.", title="Session storage")
    project.store("Sessions are kept in Postgres.", title="Session storage, again", supersedes=[old.id])
    answer = project.context("where are sessions kept")
    assert "Postgres" in answer.text
    assert "kept in Redis" not in answer.text
    assert next(entry for entry in answer.evidence if entry.id == old.id).exclusion_reason == "superseded"


def test_in_a_small_budget_a_symbols_memory_comes_before_any_insight(project):
    project.store(NOTE, symbols=["vat_for"])
    assert NOTE in project.context("vat_for", token_budget=250).text


ROUNDING = "def NAME(cents, step):\n    whole = cents // step\n    return whole * step + step * (cents % step > 0)\n"


def test_a_renamed_symbol_brings_its_memory_and_a_lost_anchor_is_named(project, shop):
    shop.write({"shop/steps.py": ROUNDING.replace("NAME", "round_up")})
    stored = project.store(NOTE, symbols=["round_up"])
    shop.write({"shop/steps.py": ROUNDING.replace("NAME", "to_next_step")})
    text = project.context("why is to_next_step like this?").text
    assert NOTE in text
    assert STALE in text

    shop.write({"shop/steps.py": "def other():\n    pass\n"})
    assert "no longer anchored to `round_up`" in project.store(id=stored.id, confirm=True).note


def test_a_symbol_that_is_back_in_an_unread_file_marks_nothing_stale(project, shop, monkeypatch):
    original = ROUNDING.replace("NAME", "round_up")
    shop.write({"shop/steps.py": original})
    project.store(NOTE, symbols=["round_up"])
    (shop.root / "shop/steps.py").unlink()
    shop.write({"shop/old.py": original.replace("> 0", "> 1")})
    assert project.search(filters={"stale": True})

    monkeypatch.setattr("doclea.indexing.code.CodeUpdater.update", lambda *_: None)
    shop.write({"shop/steps.py": original})
    assert project.search(filters={"stale": True}) == []
    with pytest.raises(DocleaError, match=r"^Still indexing"):
        project.code("not_read_yet")
