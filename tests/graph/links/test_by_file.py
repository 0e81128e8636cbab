import pytest

from tests.graph.links.application import Application

SVELTEKIT = {
    "src/routes/+page.svelte": '<a href="/beds/{bed.id}">Bed</a>\n<a href="/about">About</a>',
    "src/routes/(static)/about/+page.svelte": "<h1>About</h1>",
    "src/routes/beds/[id=integer]/+page.svelte": '<form method="POST" use:enhance={() => wait()} action="?/water">',
    "src/routes/beds/[id=integer]/Tools.svelte": '<button formaction="?/weed&all=1">Weed</button>\n<button>No</button>',
    "src/routes/beds/[id=integer]/+page.server.ts": """
        export const load = async () => ({ size: () => 1 });
        export const actions = {
          water: async () => ({ done() {} }),
          async weed() {},
        } satisfies Actions;
    """,
    "src/routes/login/+page.svelte": '<form method="post"></form>\n<form method="post" action={to}></form>\n<form>',
    "src/routes/login/+page.server.js": "export const actions = { default: async () => {} };",
    "src/routes/api/[[lang]]/files/[...path]/+server.js": "export function DELETE() {}\nexport function helper() {}",
}
NUXT = {
    "nuxt.config.ts": "export default {};",
    "server/api/beds/[id].delete.ts": "export default defineEventHandler(() => drop());",
    "server/api/beds/index.ts": "export default function beds() {}",
    "server/routes/feed.get.ts": "export default function feed() {}",
    "server/utils/db.ts": "export default function db() {}",
    "bed.ts": "export const drop = (id) => fetch(`/api/beds/${id}`, { method: 'DELETE' });",
}
RAZOR = {
    "Web/Pages/Beds/Index.cshtml.cs": """
        public class IndexModel : PageModel {
            public void OnGet() {}
            public async Task<IActionResult> OnPostAsync() {}
            public void OnPostWaterAsync() {}
            public void OnPosted() {}
        }
    """,
    "Web/Pages/Beds/Index.cshtml": """
        @page
        <form method="post">
        <button asp-page-handler="Water">Water</button>
        <a asp-page="./Plan">Plan</a>
        <form asp-action="Search">
    """,
    "Web/Pages/Beds/Plan.cshtml.cs": "public class PlanModel : PageModel { public void OnGet() {} }",
    "Web/Areas/Staff/Pages/Login.cshtml.cs": "public class LoginModel : PageModel { public void OnGet() {} }",
    "Web/Views/Shared/_Menu.cshtml": '<a asp-area="Staff" asp-page="/Login">In</a>\n<form method="post">',
}


def test_a_sveltekit_page_has_its_loader_and_its_forms_their_actions():
    app = Application(SVELTEKIT)
    assert app.routes() == {
        "GET /": "",
        "GET /about": "",
        "GET /beds/{id}": "load",
        "POST /beds/{id}": "actions.water",
        "POST /beds/{id}#2": "actions.weed",
        "GET /login": "",
        "POST /login": "actions.default",
        "DELETE /api/files/{path...}": "DELETE",
        "DELETE /api/{lang}/files/{path...}": "DELETE",
    }
    assert app.edges("requests") == {
        "+page.svelte:1 -> GET /beds/{id}",
        "+page.svelte:2 -> GET /about",
        "+page.svelte:1 -> POST /beds/{id}",
        "Tools.svelte:1 -> POST /beds/{id}#2",
        "+page.svelte:1 -> POST /login",
    }


def test_nuxt_serves_the_files_of_its_server():
    app = Application(NUXT)
    assert app.routes() == {"DELETE /api/beds/{id}": "", "ANY /api/beds": "beds", "GET /feed": "feed"}
    assert app.edges("requests") == {"drop -> DELETE /api/beds/{id}"}
    assert not Application({path: text for path, text in NUXT.items() if path != "nuxt.config.ts"}).routes()


def test_a_razor_page_has_a_route_for_each_handler():
    app = Application(RAZOR)
    assert app.routes() == {
        "GET /Beds": "IndexModel.OnGet",
        "POST /Beds": "IndexModel.OnPostAsync",
        "POST /Beds#2": "IndexModel.OnPostWaterAsync",
        "GET /Beds/Plan": "PlanModel.OnGet",
        "GET /Staff/Login": "LoginModel.OnGet",
    }
    assert app.edges("requests") == {
        "Index.cshtml:2 -> POST /Beds",
        "Index.cshtml:3 -> POST /Beds#2",
        "Index.cshtml:4 -> GET /Beds/Plan",
        "_Menu.cshtml:1 -> GET /Staff/Login",
    }
    assert "IndexModel.OnGet -> Web/Pages/Beds/Index.cshtml" in app.edges("renders")


@pytest.mark.parametrize(
    ("written", "paths"),
    [
        ("{id:int}", ["/Beds/Plan/{id}"]),
        ("{year:int?}", ["/Beds/Plan", "/Beds/Plan/{year}"]),
        ("/plans/{slug}", ["/plans/{slug}"]),
        ("~/plans", ["/plans"]),
    ],
)
def test_a_razor_page_may_add_to_its_path_or_name_another(written, paths):
    app = Application(RAZOR | {"Web/Pages/Beds/Plan.cshtml": f'@page "{written}"\n@model PlanModel\n'})
    assert [route for route, handler in app.routes().items() if handler == "PlanModel.OnGet"] == [
        f"GET {path}" for path in paths
    ]


def test_a_page_that_intercepts_a_route_is_none_itself():
    pages = dict.fromkeys(["app/beds/[id]/page.tsx", "app/@modal/(.)beds/[id]/page.tsx"], "export default () => 1;")
    assert list(Application(pages).routes()) == ["GET /beds/{id}"]
