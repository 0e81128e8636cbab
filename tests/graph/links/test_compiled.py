from tests.graph.links.application import Application

SPRING = {
    "src/main/java/zoo/Paths.java": 'package zoo;\nclass Paths { static final String PENS = "/pens"; }\n',
    "src/main/java/zoo/Pens.java": """
        package zoo;
        @Controller
        @RequestMapping(path = Paths.PENS)
        class Pens {
            private static final String FORM = "pens/form";

            @RequestMapping(value = {"/new", "/add"}, method = RequestMethod.GET)
            String form() { return FORM; }

            @PostMapping
            String save() { return "redirect:/pens/new"; }

            @DeleteMapping("{id:\\\\d+}")
            void close(long id) {}
        }
    """,
    "src/main/java/zoo/Remote.java": '@FeignClient("x")\ninterface Remote { @GetMapping("/far") String far(); }\n',
    "src/main/kotlin/zoo/Keepers.kt": """
        @RestController
        @RequestMapping("/keepers")
        class Keepers {
            @GetMapping("/{name}")
            fun show(name: String) = name
        }
    """,
    "src/main/resources/templates/pens/form.html": """
        <div th:replace="~{layout :: top}"></div>
        <form th:action="@{/pens}" method="post"></form>
    """,
    "src/main/resources/templates/layout.html": "<nav></nav>",
    "src/main/java/zoo/PenMapper.java": "package zoo;\ninterface PenMapper { int count(); }\n",
    "src/main/resources/PenMapper.xml": """
        <mapper namespace="zoo.PenMapper">
          <!-- <select id="count">SELECT 0</select> -->
          <select resultType="int" id="count">
            SELECT count(*) FROM pens
          </select>
        </mapper>
    """,
    "src/test/java/zoo/PensTest.java": """
        package zoo;
        class PensTest {
            void closes() { mvc.perform(MockMvcRequestBuilders.delete(Paths.PENS + "/{id}", 3)); }
            void shows() { restTemplate.getForObject("http://localhost:" + port + "/keepers/ann", String.class); }
        }
    """,
}


def test_spring_mappings_views_and_mybatis():
    app = Application(SPRING)
    assert app.routes() == {
        "GET /pens/new": "Pens.form",
        "GET /pens/add": "Pens.form",
        "POST /pens": "Pens.save",
        "DELETE /pens/{id}": "Pens.close",
        "GET /keepers/{name}": "Keepers.show",
    }
    assert app.edges("requests") == {
        "Pens.save -> GET /pens/new",
        "form.html:2 -> POST /pens",
        "PensTest.closes -> DELETE /pens/{id}",
        "PensTest.shows -> GET /keepers/{name}",
    }
    assert app.edges("renders") == {
        "Pens.form -> src/main/resources/templates/pens/form.html",
        "form.html:1 -> src/main/resources/templates/layout.html",
    }
    assert app.edges("overrides") == {"PenMapper.count -> PenMapper.count"}
    (statement,) = app.read["src/main/resources/PenMapper.xml"][0].symbols
    assert (statement.start_line, statement.end_line) == (3, 5)


ASPNET = {
    "Api/BooksController.cs": """
        [ApiController, Route("api/[controller]")]
        public class BooksController : ControllerBase {
            [HttpGet("{id:int}")]
            public Book Find(int id) => null;

            [HttpPost]
            [Route("~/import")]
            public void Import() {}
        }
    """,
    "Web/HomeController.cs": """
        public class HomeController : Controller {
            public IActionResult About() { return View(); }
        }
    """,
    "Web/Views/Home/About.cshtml": """<partial name="_Menu" />\n<a asp-controller="Home" asp-action="About">""",
    "Web/Views/Shared/_Menu.cshtml": "<nav></nav>",
    "Program.cs": """
        var app = builder.Build();
        var loans = app.MapGroup("/loans");
        loans.MapDelete("/{id}", Loans.End);
        static class Loans { public static void End(int id) {} }
    """,
    "Api.Tests/BookTests.cs": """
        public class BookTests {
            public async Task Finds() { await _client.GetAsync($"api/books/{id}"); }
            public async Task Ends() { await _client.DeleteAsync("/loans/4"); }
        }
    """,
}


def test_aspnet_controllers_and_minimal_apis():
    app = Application(ASPNET)
    assert app.routes() == {
        "GET /api/Books/{id}": "BooksController.Find",
        "POST /import": "BooksController.Import",
        "ANY /Home/About": "HomeController.About",
        "ANY /Home/About/{id}": "HomeController.About",
        "DELETE /loans/{id}": "Loans.End",
    }
    assert app.edges("requests") == {
        "BookTests.Finds -> GET /api/Books/{id}",
        "BookTests.Ends -> DELETE /loans/{id}",
        "About.cshtml:2 -> ANY /Home/About",
    }
    assert app.edges("renders") == {
        "HomeController.About -> Web/Views/Home/About.cshtml",
        "About.cshtml:1 -> Web/Views/Shared/_Menu.cshtml",
    }


AXUM = {
    "Cargo.toml": '[package]\nname = "notes"\n',
    "src/notes.rs": """
        use axum::{routing::get, Router};
        pub fn routes() -> Router {
            Router::new().route("/", get(list).post(add)).route("/:id", axum::routing::delete(remove))
        }
        async fn list() {}
        async fn add() {}
        async fn remove() {}
    """,
    "src/main.rs": """
        mod notes;
        fn app() -> Router {
            let api = Router::new().nest("/notes", notes::routes()).layer(trace());
            Router::new().nest("/api", api).with_state(1)
        }
    """,
    "tests/api.rs": """
        async fn removes(id: u32) { client.delete(format!("{}/api/notes/{id}", address)).send().await; }
        async fn adds() { Request::builder().method(Method::POST).uri("/api/notes").body(()); }
    """,
}


def test_axum_nests_routers_that_functions_return():
    app = Application(AXUM)
    assert app.routes() == {"GET /api/notes": "list", "POST /api/notes": "add", "DELETE /api/notes/{id}": "remove"}
    assert app.edges("requests") == {"removes -> DELETE /api/notes/{id}", "adds -> POST /api/notes"}


GO = {
    "go.mod": "module example.com/m\n",
    "chi/a.go": """
        package a
        import "github.com/go-chi/chi/v5"
        type API struct {
            Home string `json:"home"`
        }
        func (a *API) show() {}
        func (a *API) ban() {}
        func (a *API) admin() http.Handler {
            r := chi.NewRouter()
            r.With(auth).Post("/ban", a.ban)
            return r
        }
        func (a *API) Routes() {
            r := chi.NewRouter()
            r.Route("/boats", func(r chi.Router) {
                r.Get("/{id:[0-9]+}", a.show)
            })
            r.Mount("/admin", a.admin())
        }
        func (a *API) leave() { http.Redirect(w, r, a.base+"/boats/"+a.Home, 302) }
    """,
    "gin/b.go": """
        package b
        import "github.com/gin-gonic/gin"
        func guard() {}
        func sail() {}
        func register(group *gin.RouterGroup) { group.PUT("/sails/:id", guard, sail) }
        func main() {
            engine := gin.Default()
            register(engine.Group("/v2"))
        }
    """,
    "echo/c.go": """
        package c
        import "github.com/labstack/echo/v4"
        func guard() {}
        func oars() {}
        func main() {
            e := echo.New()
            g := e.Group("/shed")
            g.GET("/oars", oars, guard)
        }
    """,
    "plain/d.go": """
        package d
        import "net/http"
        func tides() {}
        func main() { http.Handle("/tides/", http.HandlerFunc(tides)) }
    """,
    "gin/b_test.go": """
        package b
        import "net/http"
        func TestSail() { http.NewRequest(http.MethodPut, fmt.Sprintf("%s/v2/sails/%d", server.URL, 3), nil) }
    """,
}


def test_go_routers():
    app = Application(GO)
    assert app.routes() == {
        "GET /boats/{id}": "API.show",
        "POST /admin/ban": "API.ban",
        "PUT /v2/sails/{id}": "sail",
        "GET /shed/oars": "oars",
        "ANY /tides/": "tides",
        "ANY /tides/{path...}": "tides",
    }
    assert app.edges("requests") == {"TestSail -> PUT /v2/sails/{id}", "API.leave -> GET /boats/{id}"}


GO_TEMPLATES = {
    "go.mod": "module example.com/m\n",
    "a.go": """
        package a
        import "net/http"
        func page() { views.ExecuteTemplate(w, "page.html", nil) }
        func main() { http.HandleFunc("GET /feed/{id}/entries", page) }
    """,
    "views/page.html": """{{ template "menu" . }}\n<a href="{{ link "/feed/%d/entries" .ID }}">""",
    "views/parts.html": """{{ define "menu" }}{{ end }}""",
}


def test_go_templates_name_routes_by_format():
    app = Application(GO_TEMPLATES)
    assert app.edges("requests") == {"page.html:2 -> GET /feed/{id}/entries"}
    assert app.edges("renders") == {"page -> views/page.html", "page.html:1 -> views/parts.html"}


def test_a_wrapped_handler_need_not_be_the_wrapper_s_last_argument():
    server = """
        package main
        import "net/http"
        func wrap(deps int, handler func(), middleware ...func()) http.HandlerFunc { return nil }
        func listPots() {}
        func serve(deps int, middleware []func()) {
            mux := http.NewServeMux()
            mux.HandleFunc("GET /pots", wrap(deps, listPots, middleware...))
        }
    """
    assert Application({"main.go": server}).routes() == {"GET /pots": "listPots"}
