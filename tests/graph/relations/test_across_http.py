from doclea.graph.relations.questions import answer_question
from doclea.query import read_query
from tests.graph.relations.test_description import told

APP = {
    "app.py": """\
from flask import Flask, render_template
app = Flask(__name__)

def load_pot(db, id):
    return db.run("SELECT * FROM pots WHERE id = ?", id)

@app.get("/pots/<id>")
def show_pot(id):
    return render_template("pot.html", pot=load_pot(None, id))

@app.get("/shelf")
def shelf():
    return render_template("shelf.html")
""",
    "templates/pot.html": "{{ pot }}",
    "templates/shelf.html": '{{ title }} <a href="/pots/1">First</a>',
    "web/PotCard.vue": '<template><b @click="open()" /></template>\n'
    "<script setup>\nfunction open() { fetch('/pots/7') }\n</script>\n",
    "tests/test_http.py": "def test_pot(client):\n    client.get('/pots/7')\n",
    "tests/test_shelf.py": "def test_page(client):\n    client.get('/shelf')\n",
}


def test_the_answers_follow_routes_requests_and_renders(reported):
    project = reported(APP)
    callers = told(project, "show_pot", "callers")
    assert "`test_pot` tests/test_http.py:2 `client.get('/pots/7')` (through `GET /pots/{id}`)" in callers
    assert "templates/pot.html" in told(project, "show_pot", "callees")
    assert "def show_pot" in told(project, "GET /pots/7", "definition")

    impact = told(project, "load_pot", "impact")
    assert all(path in impact for path in ("web/PotCard.vue", "templates/shelf.html", "tests/test_http.py"))
    assert "tests/test_shelf.py" not in impact  # That page only links to the route.

    summary, *steps = answer_question(project, read_query("how does PotCard reach the database?")).lines
    assert "`open` -> `GET /pots/{id}` -> `show_pot` -> `load_pot`" in summary
    assert steps[-1].startswith("- `load_pot` queries the database at app.py:5 `return db.run(")


def test_a_component_goes_by_its_name_and_a_flow_starts_from_any_hit(reported):
    project = reported({**APP, "web/Shelf.vue": APP["web/PotCard.vue"], "empty.py": ""})
    assert "web/PotCard.vue" in told(project, "PotCard", "definition")
    graph, query = project.graph, read_query("what happens when I click it?")
    answers = {index: answer_question(project, query, [(graph.node(index), 1.0)]) for index in range(len(graph))}
    assert all("`load_pot`" in answers[index].lines[0] for index in graph.nodes_in("web/Shelf.vue"))
    assert answer_question(project, read_query("how does Shelf reach the database?")).title.startswith("Path from web")
