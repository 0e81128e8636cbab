free_shipping_from: 4000
after_order: shop.mail.send_receipt
smtp_password: "kettle-On-4471"
