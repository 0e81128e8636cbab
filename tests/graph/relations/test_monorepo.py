"""A front end with hooks, routes by folder and a Prisma schema, as an agent that changes it asks."""

import pytest

from doclea.graph.relations.questions import answer_question
from doclea.query import read_query
from tests.graph.relations.test_description import told

GARDEN = {
    "db/schema.prisma": "model Pot {\n  id Int @id\n  wateredAt DateTime?\n}\n",
    "db/migrations/1_init/migration.sql": 'CREATE TABLE "Pot" (\n  "id" INT\n);\n',
    "db/migrations/2_water/migration.sql": 'ALTER TABLE "Pot" ADD COLUMN "wateredAt" TIMESTAMP;\n',
    "web/locales/en/common.json": '{\n  "water_now": "Water now"\n}\n',
    "web/hooks.ts": """\
import { useMutation } from "@tanstack/react-query";
const useUpdatePot = () => {
  return useMutation({ mutationFn: (pot) => fetch(`/api/pots/${pot.id}`, { method: "PUT" }) });
};
export {
  useUpdatePot,
};
""",
    "web/Can.tsx": """\
import { useUpdatePot } from "./hooks";
export function Can({ pot }) {
  const update = useUpdatePot();
  const water = () => update.mutate(pot);
  return <b onClick={water}>{t("water_now")}</b>;
}
""",
    "web/other.ts": "export function other() {\n  let useUpdatePot = 1;\n  return useUpdatePot + 1;\n}\n",
    "web/pages/shed.tsx": 'import { Can } from "../Can";\nexport default function Shed() { return <Can />; }\n',
    "web/Menu.tsx": 'export const Menu = () => <a href="/shed">Shed</a>;\n',
    "web/pages/api/pots/[id].ts": """\
import { checkSession, deletePot, updatePot } from "../../../pots";
export default async function pot(req) {
  await checkSession(req);
  return req.method === "DELETE" ? deletePot(req) : updatePot(req);
}
""",
    "web/pots.ts": """\
export const checkSession = (req) => prisma.session.findFirst(req.token);
export const deletePot = (req) => prisma.pot.delete(req.id);
export const updatePot = (req) => store.client.pot.update({ data: { wateredAt: req.now } });
""",
}


@pytest.fixture
def garden(reported):
    return reported(GARDEN)


def test_a_flow_starts_at_what_search_found_and_ends_at_the_query_that_is_meant(garden):
    found = [(garden.graph.node(garden.graph.named("water")[0]), 1.0)]
    answer = answer_question(garden, read_query("what happens when I click the button?"), found)
    assert "`Can.water` -> `useUpdatePot.mutationFn` -> `ANY /api/pots/{id}` -> `pot` -> `updatePot`" in answer.lines[0]
    assert answer.lines[-1] == "- `Pot` db/schema.prisma:1 declares the table"
    for other in ("where is the button?", "where does the uploaded file end up?"):
        assert answer_question(garden, read_query(other), found) is None


def test_a_schema_and_its_migrations_declare_one_column(garden):
    uses = told(garden, "wateredAt", "callers")
    assert "`Pot.wateredAt` db/schema.prisma:3" in uses
    assert "`updatePot` web/pots.ts:3" in uses
    assert "Also defined or declared at db/migrations/1_init/migration.sql:1" in told(garden, "Pot", "definition")
    assert "`deletePot` web/pots.ts:2" in told(garden, "Pot", "callers")


def test_callers_give_every_line_that_a_rename_needs_and_no_other_variable(garden):
    callers = told(garden, "useUpdatePot", "callers")
    assert "web/Can.tsx:3 `const update = useUpdatePot();` (import at 1)" in callers
    assert "- Exported: web/hooks.ts:6" in callers
    assert "- Another symbol of this name: web/other.ts:2,3" in callers
    assert "Possibly" not in callers


def test_a_key_that_is_no_symbol_gets_its_lines(garden):
    found = told(garden, "water_now", "callers")
    assert "web/Can.tsx:5" in found
    assert "web/locales/en/common.json:2" in found


def test_a_link_to_a_page_does_not_depend_on_what_the_page_shows(garden):
    impact = told(garden, "useUpdatePot", "impact")
    assert "web/pages/shed.tsx" in impact
    assert "web/Menu.tsx" not in impact
    assert "web/Menu.tsx" in told(garden, "Shed", "impact")


def test_a_flow_ends_at_a_repository_that_a_library_implements_and_a_field_goes_before_its_column(reported):
    nursery = reported({
        "schema.sql": "CREATE TABLE pots (\n  glaze TEXT\n);\n",
        "Pot.java": "class Pot {\n  String glaze;\n}\n",
        "PotRepository.java": "interface PotRepository extends JpaRepository<Pot, Long> {}\n",
        "Pots.java": "import org.springframework.web.bind.annotation.*;\n@RestController\nclass Pots {\n"
        '  PotRepository pots;\n  @PostMapping("/pots")\n  void add(Pot pot) {\n    pots.save(pot);\n  }\n}\n',
        "form.js": "function submit() { fetch('/pots', { method: 'POST' }); }\n",
    })  # fmt: skip
    summary, *steps = answer_question(nursery, read_query("how does Pots.add reach the database?")).lines
    assert "`POST /pots` -> `Pots.add`" in summary
    assert steps[0].startswith("- Requested by `submit` form.js:1")
    assert steps[-2:] == [
        "- `Pots.add` queries the database at Pots.java:7 `pots.save(pot);`",
        "- `pots` schema.sql:1 declares the table",
    ]
    found = [(nursery.graph.node(nursery.graph.named("add")[0]), 1.0)]
    assert (
        answer_question(nursery, read_query('what happens when I click "New Pot"?'), found).lines[0].startswith(summary)
    )
    assert told(nursery, "glaze", "callers").startswith("# Uses of Pot.glaze")


def test_a_bundle_without_a_tag_stands_for_its_translations(reported):
    bundles = {f"res/messages{tag}.properties": "pot_size=1\n" for tag in ("", "_de", "_es")}
    assert "res/messages.properties:1 `pot_size=1`, and 2 translations" in told(
        reported(bundles), "pot_size", "callers"
    )


def test_a_route_that_only_uses_a_callback_s_class_does_not_lead_to_the_callback(reported):
    shed = reported({
        "config/routes.rb": 'Rails.application.routes.draw do\n  post "/close" => "sheds#close"\nend\n',
        "app/models/log.rb": "class Log < ApplicationRecord\n  after_create :send_note\n  def send_note; end\nend\n",
        "app/controllers/sheds_controller.rb": "class ShedsController\n  def close\n    Log.destroy_all\n  end\nend\n",
    })  # fmt: skip
    found = [(shed.graph.node(shed.graph.named("send_note")[0]), 1.0)]
    assert answer_question(shed, read_query("what happens when I click Send Note?"), found) is None
