import pytest

from doclea import Project
from doclea.text.controls import labels_at

PAGE = """\
<a href="/back" class="btn"><i class="left"></i> [ Back ]</a>
<form method="post"
      use:enhance={() => wait()} action="/pay">
  <button type="button">Add a coupon</button>
  <input name="card" value="1234">
  <input type="submit" value="Pay now" />
  <v-btn aria-label="Pay later"></v-btn>
</form>
<button
  @click="close">Close</button>
<button>Outside</button>
""".splitlines()


@pytest.mark.parametrize(
    ("line", "labels"),
    [(1, ["back"]), (2, ["pay now", "pay later"]), (3, ["pay now", "pay later"]), (10, ["close"]), (8, []), (99, [])],
)
def test_a_control_has_its_own_label_and_a_form_those_that_submit_it(line, labels):
    assert [label.strip() for label in labels_at(PAGE, line)] == labels


def test_a_question_that_repeats_a_label_starts_at_that_control(repo):
    handler = "@app.post('/{0}')\ndef {0}():\n    db.session.commit()\n"
    form = '<form method="post" action="/{}"><button>{}</button></form>\n'
    repo.write({
        "app.py": "app = Flask(__name__)\n" + handler.format("plants") + handler.format("rows"),
        "templates/bed.html": form.format("plants", "Uproot") + form.format("rows", "Sow plants"),
    })  # fmt: skip
    with Project.open(repo.root) as project:
        assert "-> `POST /rows` -> `rows`" in project.context("what happens when I click Sow plants?").text
