def test_generated_and_vendored_code_ranks_below_its_twin_and_is_still_found(project, shop):
    source = "def parse_order(text):\n    return text.split()\n"
    copies = {"api/order_pb2.py": source, "vendor/orders.py": source, "api/made.py": f"# @generated\n{source}"}
    shop.write(copies | {"shop/orders.py": source})
    paths = [entry.code.file_path for entry in project.context("parse_order").evidence if entry.code]
    assert paths[0] == "shop/orders.py"
    assert set(paths) >= copies.keys()


def test_a_list_of_imports_or_exports_is_not_quoted_beside_the_code(project, shop):
    names = "{\n  archiveOrder,\n  archiveOrders,\n}"
    code = "const archiveOrder = (order) => order;\nconst archiveOrders = (all) => all.map(archiveOrder);\n"
    page = f'import {names} from "./archive";\n\nfunction show() {{}}\n'
    shop.write({"web/archive.js": f"{code}\nexport {names};\n", "web/page.js": page})
    text = project.context("how are orders archived?").text
    assert "all.map(archiveOrder)" in text
    assert "import {" not in text and "export {" not in text
