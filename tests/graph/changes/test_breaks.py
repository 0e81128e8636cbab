import pytest

from doclea.files.revisions import span_of
from doclea.graph.changes.breaks import Breaks
from doclea.graph.changes.diffs import diff_of
from doclea.graph.changes.patches import diff_of_patch
from doclea.graph.changes.symbols import symbol_changes
from tests.graph.changes.test_symbols import ROUTES, TOTAL


def found(diff, surety="broken"):
    breaks = Breaks(diff, symbol_changes(diff)).found
    return sorted(f"{each.path}:{each.match.line}" for each in breaks if each.surety == surety)


SHOP = {
    "shop/sums.py": TOTAL.format("add_up")
    + "class Till:\n    def get(self): ...\nclass Safe:\n    def get(self): ...\n",
    "shop/use.py": "from shop.sums import Safe, Till, add_up\nadd_up([], 1)\nTill().get()\nSafe().get()\n{}.get(1)\n",
    "settings.py": "HOOK = 'shop.sums.add_up'\n",
    "jobs.yml": "run: add_up\n",
    "guide.md": "Call add_up.\n",
}
CUT = {"shop/sums.py": TOTAL.format("sum_up") + "class Till: ...\nclass Safe:\n    def get(self): ...\n"}
LEFT = ["settings.py:1", "shop/use.py:1", "shop/use.py:2", "shop/use.py:3"]


def test_what_was_bound_is_broken_and_what_only_holds_the_name_is_less(changed):
    diff = changed(SHOP, CUT)
    assert found(diff) == LEFT
    assert found(diff, "possible") == ["jobs.yml:1"]
    assert "guide.md:1" in found(diff, "mention")


def test_a_past_commit_is_judged_as_it_was(repo, indexed):
    repo.write(SHOP).commit("Start")
    repo.write(CUT).commit("Cut")
    repo.write({"shop/use.py": "# Mended.\n", "late.py": "from shop.sums import add_up\n"}).commit("Mend")
    assert found(diff_of(indexed({"settings.py": None}), span_of(repo.root, "HEAD~"))) == LEFT


@pytest.mark.parametrize("is_applied", [True, False])
def test_a_pasted_diff_is_judged_whether_or_not_it_is_applied(repo, indexed, is_applied):
    repo.write(SHOP).commit("Start")
    patch = repo.write(CUT).git("diff")
    assert found(diff_of_patch(indexed(CUT if is_applied else SHOP), patch + "\nDoes this break anything?")) == LEFT


def test_a_change_that_is_carried_through_breaks_nothing(changed):
    diff = changed(
        {
            "a.py": TOTAL.format("add_up") + "def make_slug(text): ...\ndef tidy_up(): ...\n",
            "b.py": "from a import add_up, make_slug\nfrom a import tidy_up\nadd_up([], 1)\nmake_slug('')\ntidy_up()\n",
            "m.py": "from orm import Model\nclass Base:\n    def run_all(self): ...\nclass Row(Model, Base):\n"
            "    def save(self): ...\n    def run_all(self): ...\nRow().save()\nRow().run_all()\n",
        },
        {
            "a.py": "from c import add_up\nfrom text import make_slug\n",
            "c.py": TOTAL.format("add_up"),
            "b.py": "from a import add_up, make_slug\nfrom mop import tidy_up\n"
            "add_up([], 1)\nmake_slug('')\ntidy_up()\n",
            "m.py": "from orm import Model\nclass Base:\n    def run_all(self): ...\nclass Row(Model, Base):\n"
            "    pass\nRow().save()\nRow().run_all()\n",
        },
    )
    assert found(diff) == []


def test_a_call_is_broken_only_if_it_no_longer_fits(changed):
    def sources(python, script, go):
        return {
            "a.py": python,
            "a.ts": f"export function wait({script}) {{}}\n",
            "a.go": f"package a\nfunc F({go}) {{}}\n",
        }

    users = {
        "b.py": "from a import *\npay(1)\npay(1,\n    2)\npay(*args)\nBag(size=1)\nmore(1)\n",
        "b.ts": "import { wait } from './a'\nwait(1, 2)\nwait(1)\n",
        "b.go": "package a\nfunc G() { F(1) }\n",
    }
    bag = "class Bag:\n    def __init__(self, {}=0): ...\n"
    diff = changed(
        users | sources("def pay(a, b=0): ...\ndef more(a): ...\n" + bag.format("size"), "a: N, b?: N", "a int"),
        sources("def pay(a, b): ...\ndef more(a, b=0): ...\n" + bag.format("room"), "a: N", "a, b int"),
    )
    assert found(diff) == ["b.go:2", "b.py:2", "b.py:6", "b.ts:2"]
    assert found(diff, "possible") == ["b.py:3", "b.py:5", "b.ts:3"]


def test_routes_templates_keys_files_and_exports_have_their_users(changed):
    page = "from flask import render_template\ndef page():\n    return render_template('cart.html')\n"
    diff = changed(
        {
            "app.py": ROUTES.format("/carts/<id>"),
            "page.py": page,
            "templates/cart.html": "{{ total }}",
            "lang/en.json": '{\n  "cart": {\n    "pay": "Pay",\n    "drop": "Drop"\n  }\n}\n',
            "web/cart.js": "import './polyfill'\nfetch('/carts/7')\nt('cart.drop')\nt('cart.drop-all')\n",
            "web/polyfill.js": "window.x = 1\n",
            "kit/__init__.py": "from kit.saw import cut\n",
            "kit/saw.py": "def cut(): ...\n",
            "job.py": "from kit import cut\ncut()\n",
        },
        {
            "app.py": ROUTES.format("/baskets/<id>"),
            "templates/cart.html": None,
            "lang/en.json": '{\n  "cart": {\n    "pay": "Pay"\n  }\n}\n',
            "web/polyfill.js": None,
            "kit/__init__.py": "\n",
        },
    )
    assert found(diff) == ["job.py:1", "job.py:2", "page.py:3", "web/cart.js:1", "web/cart.js:2", "web/cart.js:3"]


def test_a_method_is_gone_although_a_field_rebinds_it_or_an_override_keeps_its_name(changed):
    menu = "export class Menu {{\n  constructor() {{\n    this.onKey = this.onKey.bind(this)\n"
    menu += "    on(this.onKey)\n  }}\n{}}}\n"
    heir = "import { Menu } from './menu'\nclass Bar extends Menu {\n  draw() {}\n}\n"
    diff = changed(
        {"menu.js": menu.format("  onKey() {}\n  draw() {}\n"), "bar.js": heir}, {"menu.js": menu.format("")}
    )
    assert found(diff) == ["menu.js:4"]
    assert found(diff, "possible") == ["bar.js:3", "menu.js:3"]


def test_a_route_is_broken_when_its_handler_goes(changed):
    urls = "from django.urls import path\nimport views\nurlpatterns = [path('a/', views.show)]\n"
    assert found(changed({"urls.py": urls, "views.py": "def show(request): ...\n"}, {"views.py": "\n"})) == [
        "urls.py:3"
    ]


def test_a_new_parameter_with_a_default_breaks_no_call(changed):
    ruby, php = "def pay({})\nend\npay(1)\n", "<?php\nfunction pay({}) {{}}\npay(1);\n"
    diff = changed(
        {"a.rb": ruby.format("a"), "a.php": php.format("$a")},
        {"a.rb": ruby.format("sum, b = 1, c: 2, &block"), "a.php": php.format("$sum, $b = 1, ...$rest")},
    )
    assert (found(diff), found(diff, "possible")) == ([], ["a.php:3", "a.rb:3"])


def test_a_request_that_falls_to_a_route_with_a_parameter_is_possibly_broken(changed):
    server = "const app = require('express')();\napp.post('/teams/{}', () => 1);\napp.post('/teams/:{}', () => 2);\n"
    page = "fetch('/teams/join', { method: 'POST' });\nfetch('/teams/7', { method: 'POST' });\n"
    diff = changed({"app.js": server.format("join", "id"), "page.js": page}, {"app.js": server.format("enter", "key")})
    assert (found(diff), found(diff, "possible")) == ([], ["page.js:1"])
