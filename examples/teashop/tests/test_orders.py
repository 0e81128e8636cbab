from shop.app import app


def test_an_order_gets_a_number():
    client = app.test_client()
    reply = client.post("/api/orders", json={"email": "ann@example.com", "items": []})
    assert reply.json["id"]
