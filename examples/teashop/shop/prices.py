from shop.settings import CONFIG


def shipping_cost(subtotal):
    """Large orders ship free."""
    return 0 if subtotal >= CONFIG["free_shipping_from"] else 490


def order_total(items):
    subtotal = sum(item["cents"] * item["count"] for item in items)
    return subtotal + shipping_cost(subtotal)
