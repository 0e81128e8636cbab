from flask import Flask, render_template, request

from shop.orders import find_order, place_order

app = Flask(__name__)


@app.post("/api/orders")
def create_order():
    return {"id": place_order(request.json["email"], request.json["items"])}


@app.get("/orders/<int:number>")
def show_order(number):
    return render_template("order.html", order=find_order(number))
