import json

import pytest

from doclea.graph.changes.symbols import symbol_changes

TOTAL = "def {}(prices, rate):\n    net = sum(price for price in prices if price)\n    return net + net * rate\n"
ROUTES = "from flask import Flask\napp = Flask(__name__)\n\n@app.get('{}')\ndef cart(id): ...\n"


def told(diff):
    changes = (each for each in symbol_changes(diff) if not each.is_implied)
    return {(each.status, each.item.path, each.item.name, each.old and each.old.name) for each in changes}


def test_moves_renames_and_reformatting_are_told_from_real_changes(changed):
    diff = changed(
        {
            "a.py": "def wide(a, b): return a\ndef edit(): return 1\ndef sign(a): ...\ndef gone(): ...\nLIMIT = 1\n",
            "b.py": "def stays(): ...\n" + TOTAL.format("total"),
            "c.py": "class Till:\n    def open(self): return 1\n" + TOTAL.format("gross").replace("rate", "tax + 1"),
            "old/name.py": "def one(): return 1\ndef two(): return 2\n",
        },
        {
            "a.py": "def wide(\n    a,\n    b,\n):  # Wider.\n    return a\ndef edit(): return 2\ndef sign(a, b): ...\n"
            "CEILING = 1\n" + TOTAL.format("total"),
            "b.py": "def stays(): ...\n",
            "c.py": "class Till:\n    size: int\n    def open(self): return 1\n"
            + TOTAL.format("taxed").replace("rate", "tax + 1"),
            "old/name.py": None,
            "new/name.py": "def one(): return 1\ndef two(): return 2\n",
        },
    )
    assert told(diff) == {
        ("reformatted", "a.py", "wide", "wide"),
        ("changed", "a.py", "edit", "edit"),
        ("signature", "a.py", "sign", "sign"),
        ("removed", "a.py", "gone", "gone"),
        ("renamed", "a.py", "CEILING", "LIMIT"),
        ("moved", "a.py", "total", "total"),
        ("renamed", "c.py", "taxed", "gross"),
        ("added", "c.py", "Till.size", None),
        ("moved", "new/name.py", "", ""),
    }


def test_routes_columns_and_keys_are_among_them(changed):
    diff = changed(
        {
            "app.py": ROUTES.format("/carts/<id>"),
            "schema.sql": "CREATE TABLE carts (\n  id int,\n  owner text\n);\n",
            "lang/en.json": '{\n  "cart": {\n    "pay": "Pay",\n    "drop": "Drop"\n  }\n}\n',
        },
        {
            "app.py": ROUTES.format("/baskets/<id>"),
            "schema.sql": "CREATE TABLE carts (\n  id int,\n  paid_at timestamp not null,\n  owner text\n);\n",
            "lang/en.json": '{\n  "cart": {\n    "pay": "Pay"\n  }\n}\n',
        },
    )
    assert {(status, name) for status, _, name, _ in told(diff)} == {
        ("removed", "GET /carts/{id}"),
        ("added", "GET /baskets/{id}"),
        ("changed", "cart"),
        ("added", "carts.paid_at"),
        ("removed", "cart.drop"),
    }


@pytest.mark.parametrize("indent", [None, 0])
def test_the_keys_of_json_do_not_depend_on_its_layout(changed, indent):
    before = {"cart": {"pay": '"Pay": {', "drop": "Drop"}, "save": "Save"}
    after = before | {"cart": {"pay": before["cart"]["pay"]}}
    diff = changed({"lang/en.json": json.dumps(before, indent=2)}, {"lang/en.json": json.dumps(after, indent=indent)})
    assert [(status, name) for status, _, name, _ in told(diff) if name and status != "reformatted"] == [
        ("removed", "cart.drop")
    ]
