from tests.graph.links.application import Application

SERVER = """
    const app = require("express")();
    function listTeas() {}
    function showTea() {}
    function dropTea() {}
    function showCup() {}
    app.get("/api/teas", listTeas);
    app.get("/api/teas/:id", showTea);
    app.delete("/api/teas/:id", dropTea);
    app.get("/api/cups/:id", showCup);
"""


EXPRESS = {
    "src/users.ts": """
        import { Router } from "express";
        import * as controller from "./controller";
        import { guard, wrap } from "./middleware";

        const users = Router();
        users.route("/:id").get(controller.show).put(guard, wrap(controller.save));
        users.post("/", (req, res) => {
          controller.save();
          res.render("users/new");
        });
        export default users;
    """,
    "src/controller.ts": "export function show() {}\nexport const save = async () => {};\n",
    "src/middleware.ts": "export function guard() {}\nexport function wrap(f) { return f; }\n",
    "src/health.js": "module.exports = function (app) {\n  app.get('/health', () => {});\n};\n",
    "src/app.ts": """
        import express from "express";
        import users from "./users";
        import { guard } from "./middleware";
        const VERSION = "v1";
        const app = express(), api = express.Router();
        api.use("/users", guard, users);
        app.use(`/${VERSION}`, api);
        app.get("env");
    """,
    "views/users/new.ejs": "<%- include('../head') %>\n<form method='POST' action='/v1/users'></form>\n",
    "views/head.ejs": "<title></title>",
}


def test_express_mounts_chains_and_handlers_written_in_place():
    app = Application(EXPRESS)
    assert app.routes() == {
        "GET /v1/users/{id}": "show",
        "PUT /v1/users/{id}": "save",
        "POST /v1/users": "",
        "GET /health": "",
    }
    assert "POST /v1/users -> save" in app.edges("calls")
    assert app.edges("renders") == {"POST /v1/users -> views/users/new.ejs", "new.ejs:1 -> views/head.ejs"}
    assert app.edges("requests") == {"new.ejs:2 -> POST /v1/users"}


NEST = {
    "src/main.ts": "async function start() {\n  const app = await make();\n  app.setGlobalPrefix('api');\n}\n",
    "src/cats.controller.ts": """
        @Controller({ path: "cats" })
        export class Cats {
          @Get() all() {}

          @UseGuards(Guard)
          @Patch(":id/name")
          rename(@Param("id") id: string) {}
        }
    """,
    "test/cats.e2e-spec.ts": "it('renames', () => request(app.getHttpServer()).patch('/api/cats/3/name'));\n",
}


def test_nestjs_controllers_under_a_global_prefix():
    app = Application(NEST)
    assert app.routes() == {"GET /api/cats": "Cats.all", "PATCH /api/cats/{id}/name": "Cats.rename"}
    assert app.edges("requests") == {"cats.e2e-spec.ts:1 -> PATCH /api/cats/{id}/name"}


NEXT = {
    "web/next.config.js": "module.exports = {};",
    "web/src/app/(shop)/api/files/[...path]/route.ts": "export const DELETE = async () => {};\n",
    "web/src/app/cart/page.tsx": "export default function Cart() { return <a href='/about'>a</a>; }\n",
    "web/pages/api/tags/[id].ts": "async function tag(req, res) {}\nexport default tag;\n",
    "web/pages/about/index.tsx": "export default function About() {}\n",
    "web/pages/_app.tsx": "export default function App() {}\n",
    "other/pages/Home.tsx": "export default function Home() {}\n",
    "web/hooks.ts": "export const useTag = (id) => useSWR(`/api/tags/${id}`);\n",
}


def test_next_routes_come_from_paths_of_files():
    app = Application(NEXT)
    assert app.routes() == {
        "DELETE /api/files/{path...}": "DELETE",
        "GET /cart": "Cart",
        "ANY /api/tags/{id}": "tag",
        "GET /about": "About",
    }
    assert app.edges("requests") == {"useTag -> ANY /api/tags/{id}", "Cart -> GET /about"}


def test_a_window_opens_a_page_and_another_front_end_may_mean_its_own():
    link = 'export const Home = () => <a href="/garden/beds">Beds</a>;'
    app = Application({
        "apps/web/next.config.js": "module.exports = {};",
        "apps/web/pages/garden/beds.tsx": "export default function Beds() {}",
        "apps/web/lib/open.ts": "export const open = (url) => window.open(url ? url : `/garden/beds?new=1`);",
        "apps/phone/screens/home.tsx": link,
    })  # fmt: skip
    assert app.edges("requests") == {"open -> GET /garden/beds", "Home ?> GET /garden/beds"}


CLIENTS = {
    "server/app.js": SERVER,
    "web/http.ts": """
        import axios from "axios";
        export const http = axios.create({ baseURL: "/api" });
        export const paths = { tea: (id: number) => `/api/teas/${id}` };
        export function send(path: string, options = {}) {
          return fetch(`${import.meta.env.HOST}/api${path}`, { headers: {}, ...options });
        }
    """,
    "web/teas.ts": """
        import { http, paths, send } from "./http";
        export const byClient = () => http.get<Tea[]>("teas");
        export const byTable = (id) => fetch(paths.tea(id), { method: "delete" });
        export const byWrapper = (id) => send("/teas/" + id, { method: "DELETE" });
        export const byDefault = (id) => send(`/cups/${id}`);
        export const byOptions = () => $.ajax({ url: "/api/teas", type: "GET" });
        export const byRelative = (id) => fetch("api/cups/".concat(id));
        const ask = (verb, target) => fetch(target, { method: verb });
        export const byPosition = () => ask("DELETE", "/api/teas/1");
        export function byUrl() {
          const url = new URL("/api/teas", location.origin);
          return fetch(url.toString());
        }
    """,
    "web/Tea.vue": """
        <template><button @click="load">a</button></template>
        <script setup lang="ts">
        async function load() { await $fetch(`/api/teas/${props.id}`); }
        </script>
    """,
}


def test_urls_are_followed_through_clients_constants_and_wrappers():
    app = Application(CLIENTS)
    assert app.edges("requests") == {
        "byClient -> GET /api/teas",
        "byTable -> DELETE /api/teas/{id}",
        "byWrapper -> DELETE /api/teas/{id}",
        "byDefault -> GET /api/cups/{id}",
        "byOptions -> GET /api/teas",
        "byRelative -> GET /api/cups/{id}",
        "byPosition -> DELETE /api/teas/{id}",
        "byUrl -> GET /api/teas",
        "load -> GET /api/teas/{id}",
    }


UNCERTAIN = {
    "server/app.js": SERVER,
    "web/a.js": """
        const kind = (name, id) => fetch(`/api/${name}/${id}`);
        const verb = (method) => fetch("/api/teas/1", { method });
        const urlOf = (item) => (item.isTea ? "/api/teas/1" : "/api/cups/1");
        const one = () => fetch(urlOf(tea));
        const base = () => client.get("/teas");
        const elsewhere = () => fetch("https://example.com/api/teas");
        const nowhere = () => fetch("/api/pots", { method: "POST" });
    """,
}


def test_a_url_that_is_added_to_is_not_taken_for_its_start():
    script = """
        function longer() { let url = "/api/teas"; url += "/1"; fetch(url); }
        function other(curl) { let url = "/api/teas"; curl += "/1"; fetch(url); url += "/1"; }
    """
    assert Application(UNCERTAIN | {"web/a.js": script}).edges("requests") == {"other -> GET /api/teas"}


def test_an_uncertain_match_is_a_possibility():
    app = Application(UNCERTAIN)
    assert app.edges("requests") == {
        "kind ?> GET /api/teas/{id}",
        "kind ?> GET /api/cups/{id}",
        "verb ?> GET /api/teas/{id}",
        "verb ?> DELETE /api/teas/{id}",
        "one ?> GET /api/teas/{id}",
        "one ?> GET /api/cups/{id}",
        "base ?> GET /api/teas",
    }
    unmatched = {(r.method, r.origin, r.path) for r in app.joined["web/a.js"].requests if not r.is_matched}
    assert {("GET", "example.com", "/api/teas"), ("POST", "", "/api/pots")} < unmatched


INHERITED = {
    "server/app.js": SERVER,
    "web/base.ts": """
        export abstract class Resource {
          abstract root: string;
          one(id) { return this.http.get(`${this.root}/${id}`); }
          all() { return this.http.get(this.root); }
        }
    """,
    "web/api.ts": """
        import { Resource } from "./base";
        const roots = { teas: "/api/teas" };
        export class Teas extends Resource {
          root = roots.teas;
          drop(id) { return this.http.delete(`${this.root}/${id}`); }
        }
        export class Cups extends Resource { root = "/api/cups"; }
    """,
    "web/page.ts": """
        import { Cups } from "./api";
        export function open(cups: Cups) { cups.one(1); }
    """,
}


def test_a_call_of_an_inherited_method_requests_the_url_of_its_receiver():
    app = Application(INHERITED)
    assert app.edges("requests") == {
        "open -> GET /api/cups/{id}",
        "Teas.drop -> DELETE /api/teas/{id}",
        "Teas ?> GET /api/teas/{id}",
        "Teas ?> GET /api/teas",
        "Cups ?> GET /api/cups/{id}",
    }


def test_a_url_is_followed_where_options_could_stand_too():
    calls = """
        const routes = { teas: `${"/api"}/teas` };
        export const all = () => client.get(routes.teas);
        const load = (url) => fetch(url);
        export const one = (id) => load(`/api/teas/${id}`);
    """
    app = Application({"server/app.js": SERVER, "web/a.js": calls})
    assert app.edges("requests") == {"all -> GET /api/teas", "one -> GET /api/teas/{id}"}


def test_a_request_is_followed_through_hooks_and_a_wrapper_that_takes_the_method_first():
    hooks = """
        function request(method, url) { return fetch(url, { method }); }
        function httpDelete(path) { return request("DELETE", path); }
        export function useApi() {
          const getUrl = (url) => (url.startsWith("http") ? url : `${process.env.base || ""}/api${url}`);
          return { del: useCallback(async (url) => httpDelete(getUrl(url)), []) };
        }
        export function useDelete(path) {
          const { del } = useApi();
          return useMutation({ mutationFn: () => del(path) });
        }
    """
    form = 'import { useDelete } from "./hooks";\nexport function TeaForm() { useDelete("/teas/1"); }'
    app = Application({"server/app.js": SERVER, "web/hooks.js": hooks, "web/form.js": form})
    assert app.edges("requests") == {"TeaForm -> DELETE /api/teas/{id}"}


def test_nestjs_puts_a_version_after_the_global_prefix():
    controllers = """
        @Controller("cats")
        export class Cats {
          @Get() all() {}
          @Get("new") @Version("2") young() {}
          @Version(VERSION_NEUTRAL) @Get("feed") feed() {}
        }
        @Controller({ path: "dogs", version: "3" })
        export class Dogs { @Get() all() {} }
    """

    def routes(start):
        return sorted(Application({"src/main.ts": start, "src/pets.controller.ts": controllers}).routes())

    versioned = "app.enableVersioning({ defaultVersion: '1', type: VersioningType.URI });\n"
    paths = ["cats/feed", "v1/cats", "v2/cats/new", "v3/dogs"]
    assert routes(versioned + "app.setGlobalPrefix('api');") == [f"GET /api/{path}" for path in paths]
    assert routes(versioned) == [f"GET /{path}" for path in paths]
    assert routes("app.enableVersioning();") == ["GET /cats", "GET /cats/feed", "GET /v2/cats/new", "GET /v3/dogs"]
    outside = "{ exclude: ['cats/feed', { path: '/dogs{/*rest}', method: RequestMethod.GET }, `${other}/cats`] }"
    kept = ["GET /api/v1/cats", "GET /api/v2/cats/new", "GET /cats/feed", "GET /v3/dogs"]
    assert routes(f"{versioned}app.setGlobalPrefix('api', {outside});") == kept
    only_posts = "app.setGlobalPrefix('api', { exclude: ['cats/(.*)', { path: 'dogs', method: RequestMethod.POST }] });"
    assert routes(only_posts) == ["GET /api/cats", "GET /api/dogs", "GET /cats/feed", "GET /cats/new"]
    in_header = routes("app.enableVersioning({ type: VersioningType.HEADER, header: 'V' });")
    assert in_header == ["GET /cats", "GET /cats/feed", "GET /cats/new", "GET /dogs"]


def test_a_base_may_end_in_the_slash_or_come_from_an_injected_service():
    service = """
        import { inject } from "@angular/core";
        class Config {
          private prefix = "";
          endpointFor(api: string, service?: string) {
            if (service) { return `${this.prefix}services/${service}/${api}`; }
            return `${this.prefix}${api}`;
          }
        }
        export class Teas {
          private config = inject(Config);
          private url = this.config.endpointFor("api/teas");
          all() { return this.http.get(this.url); }
          one(id) { return axios.get(`${settings.get("url")}api/teas/${id}`); }
        }
    """
    app = Application({"server/app.js": SERVER, "web/teas.ts": service})
    assert app.edges("requests") == {"Teas.all -> GET /api/teas", "Teas.one -> GET /api/teas/{id}"}
    assert app.edges("calls") == {"Teas.url -> Config.endpointFor"}


def test_a_template_s_script_and_a_component_s_bound_link_make_requests():
    page = """
        <script>
          fetch("/api/teas/{{ tea.id }}", {
            method: "DELETE" });
          $.getJSON('/api/teas');
          fetch("/api/cups/" + id);
        </script>
        <p>Call fetch("/api/teas") yourself.</p>
    """
    link = '<template><Link :href="`/api/teas/${tea.id}`" method="delete" /></template>'
    app = Application({"server/app.js": SERVER, "views/tea.html": page, "web/Tea.vue": link})
    assert app.edges("requests") == {
        "tea.html:2 -> DELETE /api/teas/{id}",
        "tea.html:4 -> GET /api/teas",
        "Tea.vue:1 -> DELETE /api/teas/{id}",
    }


def test_pug_has_links_forms_and_layouts():
    page = "extends ../layout\nblock content\n  a.btn(href='/api/teas') All\n"
    page += "  form#drop(method='DELETE', action='/api/teas/1')"
    app = Application({"server/app.js": SERVER, "views/teas/all.pug": page, "views/layout.pug": "html"})
    assert app.edges("requests") == {"all.pug:3 -> GET /api/teas", "all.pug:4 -> DELETE /api/teas/{id}"}
    assert app.edges("renders") == {"all.pug:1 -> views/layout.pug"}
