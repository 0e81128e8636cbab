def test_generated_and_vendored_code_ranks_below_its_twin_and_is_still_found(project, shop):
    source = "def parse_order(text):\n    return text.split()\n"
    copies = {"api/order_pb2.py": source, "vendor/orders.py": source, "api/made.py": f"# @generated\n{source}"}
    shop.write(copies | {"shop/orders.py": source})
    paths = [entry.code.file_path for entry in project.context("parse_order").evidence if entry.code]
    assert paths[0] == "shop/orders.py"
    assert set(paths) >= copies.keys()
