"""The back end: prices, orders and mail."""
