"""No text crashes or stalls linking."""

from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from doclea.graph.links.urls import PathTree, route_paths, segments_of, split_url
from tests.graph.links import test_by_file, test_compiled, test_javascript, test_python, test_rails_and_laravel
from tests.graph.links.application import Application
from tests.mangling import chances, mangled

PROJECTS = {
    name: project
    for module in (test_by_file, test_compiled, test_javascript, test_python, test_rails_and_laravel)
    for name, project in vars(module).items()
    if isinstance(project, dict) and name.isupper() and name != "FRAMEWORKS"
}


def check_linking(files):
    app = Application(files)
    for path, joined in app.joined.items():
        lines = range(1, files[path].count("\n") + 2)
        keys = [symbol.key for symbol in (*app.read[path][0].symbols, *joined.routes)]
        assert len(set(keys)) == len(keys)
        assert all(route.start_line in lines and route.end_line in lines for route in joined.routes)
        assert all(route.name.partition(" ")[2].startswith("/") for route in joined.routes)
        assert all(edge.line in lines and edge.target_path in files for edge in joined.edges)


@pytest.mark.parametrize("name", PROJECTS)
def test_mangled_projects(name):
    for rng in chances(name, 4):
        files = {path: dedent(text).lstrip("\n") for path, text in PROJECTS[name].items()}
        check_linking({path: mangled(rng, text, ["{0}", "(?P<"]) for path, text in files.items()})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.html", '<a href="' * 5000),
        ("a.html", "{{ " * 5000 + "{% include " * 2000 + "<form " * 2000),
        ("a.xml", '<mapper namespace="a.B">' + '<select id="a">' * 3000),
        ("a.yaml", "a." * 50_000),
        ("a.py", "r = APIRouter()\n" + "r.include_router(r, prefix='/a')\n" * 100 + "@r.get('/')\ndef f(): ..."),
        ("a.js", "const a = b + '/', b = a + '/';\nfetch(a);\napp.get('" + "(/:a)" * 50 + "', () => 1);"),
        (
            "a.py",
            "class A:\n    a0 = '/a'\n"
            + "".join(f"    a{n + 1} = '/'" + f" + A.a{n}" * 30 + "\n" for n in range(7))
            + "client.get(A.a7)",
        ),
        ("a.py", "@app.get('/' + reverse('f'))\ndef f(): client.get(reverse('f') + '/a')"),
        ("config/routes.rb", "concern :a do\n" + "  concerns :a\n" * 5 + "  get 'a'\nend\nconcerns :a\n"),
        (
            "a.js",
            "let a0 = '/a';\n"
            + "".join(f"const a{n + 1} = `${{a{n}}}/" + f"${{a{n}}}" * 30 + "`;\n" for n in range(7))
            + "fetch(a7);",
        ),
    ],
    ids=["attributes", "tags", "statements", "dots", "mounts", "cycle", "fields", "names", "concerns", "growth"],
)
def test_endless_input_ends(path, text):
    assert len(Application({path: text}).routes()) < 1000


def test_a_suffix_in_capitals_changes_nothing():
    routes = "from flask import Flask\napp = Flask('a')\n@app.get('/cart')\ndef cart(): render_template('INDEX.HTML')"
    app = Application({"app.py": routes, "templates/INDEX.HTML": '<a href="/cart">', "B.VUE": '<a href="/cart">'})
    assert app.edges("requests") == {"INDEX.HTML:1 -> GET /cart", "B.VUE:1 -> GET /cart"}
    assert app.edges("renders") == {"cart -> templates/INDEX.HTML"}


@given(st.text(st.sampled_from("/{}:*?()<>[].a\\^$+"), max_size=30), st.booleans())
def test_any_path_can_be_declared_and_looked_up(written, is_regex):
    tree = PathTree()
    for path in route_paths(written, is_regex):
        tree.add(path, path)
    if url := split_url(f"/{written}"):
        assert all(len(fit.ranks) == len(segments_of(url.path)) for fit, _ in tree.matches(segments_of(url.path)))
