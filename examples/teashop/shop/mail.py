import smtplib

from shop.settings import CONFIG


def send_receipt(email, total):
    """Mail the customer what they paid."""
    with smtplib.SMTP("localhost") as server:
        server.login("shop", CONFIG["smtp_password"])
        server.sendmail("shop@example.com", email, f"You paid {total / 100:.2f}.")
