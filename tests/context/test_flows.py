"""From a control in a user's words to the query behind it."""

import pytest

from doclea import Project
from tests.conftest import Repo

NURSERY = {
    "server/app.py": """from flask import Flask, redirect, render_template
from server import store

app = Flask(__name__)


@app.get("/pots/<int:id>")
def show_pot(id):
    store.count_visit(id)
    return render_template("pot.html")


@app.post("/pots/<int:id>/move")
def move_pot(id):
    store.find_pot_to_move(id)
    store.set_shelf(id)
    return redirect(f"/pots/{id}")


@app.delete("/api/seeds/<int:id>")
def drop_seed(id):
    store.remove_seed(id)


@app.post("/api/seeds")
def create_seed():
    store.add_seed()


@app.post("/api/sprinklers/start")
def start_sprinklers():
    return open("/dev/valve", "w").write("1")
""",
    "server/store.py": """def count_visit(id):
    db.execute("UPDATE visits SET count = count + 1 WHERE pot = ?", id)


def find_pot_to_move(id):
    return db.execute("SELECT * FROM pots WHERE id = ?", id)


def set_shelf(id):
    db.execute("UPDATE pots SET shelf = 2 WHERE id = ?", id)
    log_change(id)


def log_change(id):
    db.execute("INSERT INTO changes VALUES ('move pot', ?)", id)


def remove_seed(id):
    db.execute("DELETE FROM seeds WHERE id = ?", id)


def add_seed():
    db.execute("INSERT INTO seeds DEFAULT VALUES")
""",
    "db/schema.sql": "CREATE TABLE pots (id INT, shelf INT);\nCREATE TABLE seeds (id INT);\n",
    "db/migrations/001.sql": "CREATE TABLE trays (id INT);\n",
    "server/templates/pot.html": '<form action="/pots/{{ id }}/move" method="post"><button>Move Pot</button></form>\n',
    "web/sdk.gen.ts": """export function deleteSeed(id: number) {
  return fetch(`/api/seeds/${id}`, { method: "DELETE" })
}
export function createSeed() {
  return fetch("/api/seeds", { method: "POST" })
}
""",
    "web/Seeds.tsx": """import { createSeed, deleteSeed } from "./sdk.gen"

export function DeleteSeed({ id }) {
  return <button onClick={() => deleteSeed(id)}>Delete Seed</button>
}

export function CreateSeed() {
  return <button onClick={() => createSeed()}>Create Seed</button>
}

export function Sprinklers() {
  return <button onClick={() => fetch("/api/sprinklers/start", { method: "POST" })}>Start Sprinklers</button>
}
""",
}


@pytest.fixture(scope="module")
def nursery(tmp_path_factory):
    with Project.open(Repo(tmp_path_factory.mktemp("nursery")).write(NURSERY).root) as project:
        project.scan()
        yield project


def path_in(answer):
    return next(line for line in answer.text.split("\n") if "` -> `" in line)


@pytest.mark.parametrize(
    "question", ["what happens when I click Move Pot?", "trace the Move Pot button to the database"]
)
def test_it_ends_at_the_write_and_not_at_a_check_a_side_effect_or_the_next_page(nursery, question):
    assert "`POST /pots/{id}/move` -> `move_pot` -> `set_shelf`. " in path_in(nursery.context(question))


@pytest.mark.parametrize(("label", "end"), [("Delete Seed", "remove_seed"), ("Create Seed", "add_seed")])
def test_it_starts_at_the_control_and_passes_through_a_generated_client(nursery, label, end):
    path = path_in(nursery.context(f"what happens when I click {label}?"))
    assert f"steps: `{label.replace(' ', '')}` -> " in path
    assert f"-> `{end}`. " in path


def test_without_a_query_it_ends_at_the_handler_and_says_so(nursery):
    answer = nursery.context("what happens when I click Start Sprinklers?")
    assert path_in(answer).endswith(
        "`start_sprinklers`. There may be other ways. No query was recognised beyond that. "
        "The start is a guess from the question's words."
    )
    assert "to the database" not in answer.text


def test_a_control_that_is_not_there_gets_no_path(nursery):
    assert "Path from" not in nursery.context("what happens when I click Print Invoice?").text


def test_a_question_for_routes_lists_those_that_hold_its_words(nursery):
    text = nursery.context("which endpoints are there for seeds?").text
    assert "2 routes of 5, in server/app.py." in text
    assert "- `DELETE /api/seeds/{id}` `drop_seed`\n- `POST /api/seeds` `create_seed`" in text
    assert "```" not in text
    assert "5 routes, in" in nursery.context("list all HTTP routes").text
    for other in ("how are routes protected?", "rate limit for slow endpoints", "what is in routes.py?"):
        assert "### Code: Routes" not in nursery.context(other).text


def test_a_question_for_tables_lists_those_of_the_schema(nursery):
    text = nursery.context("what tables are in the database?").text
    assert "2 tables, in db/schema.sql.\n- `pots` db/schema.sql:1: id, shelf\n- `seeds`" in text
    assert "trays" not in text
    assert "Insights" not in text


def test_a_column_that_is_no_symbol_gets_its_lines(nursery):
    assert "`count` is on 1 line in 1 file" in nursery.context("what breaks if I remove the count column?").text


def test_wrong_keywords_do_not_cost_the_path(nursery):
    guesses = ["move", "relocate", "transfer", "bench", "position", "drag", "reorder", "greenhouse", "planter", "slot"]
    assert "-> `set_shelf`. " in path_in(nursery.context("what happens when I click Move Pot?", keywords=guesses))


@pytest.mark.parametrize("route", ["DELETE /api/seeds/{id}", "DELETE /api/seeds/:id", "/api/seeds/<id>"])
def test_a_route_in_a_sentence_keeps_its_method_and_its_parameters(nursery, route):
    assert "`DELETE /api/seeds/{id}` server/app.py" in nursery.context(f"who calls {route}?").text
