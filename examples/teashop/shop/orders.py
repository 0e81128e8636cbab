import sqlite3

from shop.prices import order_total

db = sqlite3.connect("shop.db")


def place_order(email, items):
    total = order_total(items)
    return db.execute("INSERT INTO orders (email, total_cents) VALUES (?, ?)", (email, total)).lastrowid


def find_order(number):
    return db.execute("SELECT email, total_cents FROM orders WHERE id = ?", (number,)).fetchone()
