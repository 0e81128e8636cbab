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


def test_a_commit_to_other_files_comes_only_with_a_question_about_history(project, shop):
    shop.commit("Start")
    subject = "Compute the VAT for a country in the invoice mock-up, because the designers asked"
    shop.write({"mockup.txt": "Draft.\n"}).commit(subject)
    assert subject not in project.context("where do we compute the VAT for a country?").text
    assert subject in project.context("why do we compute the VAT for a country?").text
    assert subject in project.context("compute the VAT for a country", filters={"collections": ["commits"]}).text


def test_an_overview_tells_of_the_server_beside_a_front_end(project, shop):
    page = 'import icon from "@icons/pen.svg";\nimport { h } from "preact";\nexport const Page = () => h(icon);\n'
    manifests = {"package.json": '{"scripts": {"test": "vitest"}}', "pyproject.toml": 'dependencies = ["pytest"]\n'}
    shop.write({"web/page.js": page, **manifests})
    text = project.context("give me an overview of this project").text
    assert "Test: `pytest`, `npm run test`." in text
    assert "`preact`" in text and "@icons" not in text


def test_a_licence_is_no_code_and_a_readme_s_aside_is_no_description(project, shop):
    readme = "# Shop\n\nA list of common questions can be found in the wiki.\n"
    shop.write({"LICENSE": "Permission is granted to publish and distribute the software.\n", "README.md": readme})
    assert not [
        entry for entry in project.context("publish and distribute").evidence if entry.code and "LICENSE" in entry.id
    ]
    assert "- A list of" not in project.brief().text


def test_an_implementation_is_shown_with_the_callers_of_its_interface(project, shop):
    shop.write({
        "Kiln.java": "interface Kiln {\n  void fire();\n}\n",
        "GasKiln.java": "class GasKiln implements Kiln {\n  public void fire() {}\n}\n",
        "Potter.java": "class Potter {\n  void work(Kiln kiln) {\n    kiln.fire();\n  }\n}\n",
    })  # fmt: skip
    assert "Its interface is called by: Potter.work" in project.context("GasKiln.fire").text


def test_beside_a_key_s_lines_only_the_code_that_holds_it_is_quoted(project, shop):
    uses = 'def kiln_address():\n    return environ["KILN_URL"]\n\n\ndef kiln_url_is_plain(url):\n    return url\n'
    shop.write({"kiln.py": uses})
    text = project.context("KILN_URL").text
    assert "def kiln_address" in text and "def kiln_url_is_plain" not in text


def test_a_banner_is_no_documentation(project, shop):
    rule = "/** ------------ */\n"
    boxed = "// ==========\n// Cools the kiln.\n// ==========\nfunction coolKiln() {}\n"
    shop.write({"kiln.js": f"let on;\n{rule}/** Handlers */\n{rule}\nfunction fireKiln() {{}}\n{boxed}"})
    graph = project.snapshot().graph
    assert [graph.node(graph.named(name)[0]).symbol.doc for name in ("fireKiln", "coolKiln")] == ["", "Cools the kiln."]


def test_a_decision_that_answers_takes_the_place_of_the_commits_behind_its_code(project, shop):
    shop.commit("Bring everything over from the old server, because it is switched off")
    assert "old server" in project.context("why does vat_for round down?").text
    project.store("VAT is rounded down, since the accountants ask for it.", type="decision", symbols=["vat_for"])
    text = project.context("why does vat_for round down?").text
    assert "accountants" in text and "old server" not in text


def test_a_page_that_differs_only_in_the_version_of_its_paths_is_shown_once(project, shop):
    page = "# Refunds\n\nSend `POST /api/{}/refunds` to give a customer the money back.\n"
    shop.write({f"docs/{version}.md": page.format(version) for version in ("v1", "v2")})
    assert project.context("why would we give a customer the money back?").text.count("/refunds`") == 1


def test_an_answer_of_the_graph_brings_no_document_for_a_shared_word(project, shop):
    record = "# 1. Glaze names\n\nStatus: Accepted\n\n## Decision\n\nA glaze is named when we fire the first pot.\n"
    shop.write({
        "docs/adr/0001-glaze-names.md": record,
        "README.md": "# Kiln\n\nKiln is a planner.\n\n## Sponsors\n\nSponsor us to keep this project growing.\n",
        "kiln.py": "def fire_pot():\n    pass\n\n\ndef evening():\n    fire_pot()\n",
    })  # fmt: skip
    assert "### 1. Glaze" not in project.context("who calls fire_pot?").text
    assert "Sponsor us" not in project.context("what is this project?").text
    assert "A glaze is named" in project.context("how are glazes named?").text


def test_an_overview_reads_a_centred_slogan_and_the_lock_file_s_package_manager(project, shop):
    readme = '<p align="center">\n  <i>Kiln is a planner for potters.</i>\n</p>\n\n## Needs\n\n- A server with Node.\n'
    shop.write({"README.md": readme, "package.json": '{"scripts": {"build": "vite"}}', "pnpm-lock.yaml": "a: 1\n"})
    for text in (project.context("what is this project?").text, project.brief().text):
        assert "Kiln is a planner for potters." in text
        assert "`pnpm run build`" in text
    shop.write({"README.md": readme.partition("</p>")[2]})
    assert "A server with" not in project.brief().text


def test_a_variable_of_a_method_s_name_is_no_possible_use(project, shop):
    shop.write({"kiln.py": "class Kiln:\n    def glow(self):\n        pass\n\n\ndef watch():\n    glow = 1\n"})
    assert "Possibly" not in project.context("who calls Kiln.glow?").text


def test_a_migration_ranks_below_the_code_unless_one_is_asked_for(project, shop):
    code = "def raise_karma(users):\n    for user in users:\n        user.karma += 1\n"
    shop.write({"migrations/0002_karma.py": code, "shop/users/ranks.py": code})

    def first(question):
        return next(entry.code.file_path for entry in project.context(question).evidence if entry.code)

    assert first("where is karma raised?") == "shop/users/ranks.py"
    assert first("which migration raises karma?") == "migrations/0002_karma.py"


def test_with_no_manifest_a_question_on_running_the_project_gets_its_scripts(project, shop):
    shop.write({"boot.sh": "#!/bin/sh\n# Run the app.\nexec gunicorn shop:app\n"})
    assert "exec gunicorn" in project.context("how do I run the app?").text
