from tests.graph.links.application import Application

FASTAPI = {
    "shop/config.py": 'class Settings:\n    API: str = os.getenv("API", "/api/v2")\n\nsettings = Settings()\n',
    "shop/__init__.py": "",
    "shop/orders.py": """
        import fastapi

        orders = fastapi.APIRouter(prefix="/orders")

        @orders.get("/latest")
        def latest(): ...

        @orders.get(path="/{number:int}")
        def one(number): ...

        @orders.api_route("/", methods=["PUT", "POST"])
        def save(): ...

        def export(rest): ...
        def ping(): ...

        orders.add_api_route("/files/{rest:path}", export)
    """,
    "shop/main.py": """
        from fastapi import APIRouter, FastAPI
        from shop import orders as module
        from shop.config import settings

        api = APIRouter()
        for router in [module.orders]:
            api.include_router(router, prefix="/shop")

        def create():
            app = FastAPI()
            app.include_router(api, prefix=settings.API)
            app.get("/ping")(module.ping)
            return app
    """,
    "tests/test_orders.py": """
        from shop.config import settings

        def at(number):
            return f"{settings.API}/shop/orders/{number}"

        def test_latest(client):
            client.get(settings.API + "/shop/orders/latest?page=2")

        def test_one(client):
            number = read(client.post("%s/shop/orders/" % settings.API))
            client.get(at(number))

        def test_file(client):
            client.request("GET", "/api/v2/shop/orders/files/{}/b.csv".format("a"))

        def test_either(client, flag):
            if flag:
                url = "/ping"
            else:
                url = at(1)
            client.get(url)

        def test_others(client, cache):
            client.delete(at(1))
            client.get("https://example.com/ping")
            cache.get("/ping")
    """,
}


def test_fastapi_routes_have_the_prefixes_of_all_their_routers():
    app = Application(FASTAPI)
    assert app.routes() == {
        "GET /api/v2/shop/orders/latest": "latest",
        "GET /api/v2/shop/orders/{number}": "one",
        "PUT /api/v2/shop/orders/": "save",
        "POST /api/v2/shop/orders/": "save",
        "GET /api/v2/shop/orders/files/{rest...}": "export",
        "GET /ping": "ping",
    }
    assert app.edges("requests") == {
        "test_latest -> GET /api/v2/shop/orders/latest",
        "test_one -> POST /api/v2/shop/orders/",
        "test_one -> GET /api/v2/shop/orders/{number}",
        "test_file -> GET /api/v2/shop/orders/files/{rest...}",
        "test_either -> GET /ping",
        "test_either -> GET /api/v2/shop/orders/{number}",
    }


FLASK = {
    "blog/posts.py": """
        from flask import Blueprint, redirect, render_template, url_for
        from flask.views import MethodView

        bp = Blueprint("posts", __name__, url_prefix="/unused")

        @bp.route("/<int:id>", methods=("GET", "POST"))
        def edit(id):
            return render_template("posts/edit.html")

        @bp.get("/")
        def index():
            return redirect(url_for(".edit", id=1))

        class Feed(MethodView):
            def get(self): ...

        bp.add_url_rule("/feed", view_func=Feed.as_view("feed"))
    """,
    "blog/__init__.py": """
        from flask import Flask

        def create_app():
            app = Flask(__name__)
            from . import posts
            app.register_blueprint(posts.bp, url_prefix="/posts")
    """,
    "blog/templates/base.html": """<a href="{{ url_for('posts.index') }}">{# {% include "posts/edit.html" %} #}""",
    "blog/templates/posts/edit.html": """
        {% extends 'base.html' %}
        <form action="{{ url_for('posts.edit', id=post.id) }}" method="post"></form>
    """,
}


def test_flask_blueprints_views_and_templates():
    app = Application(FLASK)
    assert app.routes() == {
        "GET /posts/{id}": "edit",
        "POST /posts/{id}": "edit",
        "GET /posts/": "index",
        "ANY /posts/feed": "Feed Feed.get",
    }
    assert app.edges("requests") == {
        "index -> GET /posts/{id}",
        "base.html:1 -> GET /posts/",
        "edit.html:2 -> POST /posts/{id}",
    }
    assert app.edges("renders") == {"edit -> blog/templates/posts/edit.html", "edit.html:1 -> blog/templates/base.html"}


DJANGO = {
    "site/urls.py": """
        from django.urls import include, path, re_path
        from rest_framework.routers import DefaultRouter
        from polls import urls as poll_urls, views

        router = DefaultRouter()
        router.register(r"votes", views.VoteViewSet, basename="vote")
        urlpatterns = [path("polls/", include(poll_urls, namespace="p"))]
        urlpatterns += [path("api/", include(router.urls))]
    """,
    "polls/__init__.py": "",
    "polls/urls.py": """
        from django.contrib.auth.decorators import login_required
        from django.urls import include, path, re_path
        from .views import Results, year

        app_name = "polls"
        urlpatterns = (
            re_path(r"^(?P<year>[0-9]{4})/$", login_required(year), name="year"),
            path("<slug:slug>/", include([path("results", Results.as_view(), name="results")])),
        )
    """,
    "polls/views.py": """
        from django.views.generic import DetailView
        from rest_framework import viewsets
        from rest_framework.decorators import action

        def year(request, year): ...

        class Results(DetailView):
            template_name = "polls/results.html"

        class VoteViewSet(viewsets.ReadOnlyModelViewSet):
            def list(self, request): ...

            @action(detail=True, methods=["post"])
            def cancel(self, request, pk): ...
    """,
    "polls/templates/polls/results.html": """<a href="{% url 'polls:year' 2020 %}">""",
    "polls/tests.py": """
        from django.urls import reverse

        class Polls:
            def test_cancel(self):
                self.client.post(reverse("vote-cancel", args=[1]))

            def send(self, url):
                self.client.get(url)

            def test_detail(self):
                url = reverse("vote-detail", args=[1])
                self.send(url)

            def test_results(self):
                self.client.get("/polls/tea/results")
    """,
}


def test_django_includes_regular_expressions_and_view_sets():
    app = Application(DJANGO)
    assert app.routes() == {
        "ANY /polls/{year}/": "year",
        "ANY /polls/{slug}/results": "Results",
        "GET /api/votes/": "VoteViewSet.list",
        "GET /api/votes/{pk}/": "VoteViewSet",
        "POST /api/votes/{pk}/cancel/": "VoteViewSet.cancel",
    }
    assert app.edges("requests") == {
        "results.html:1 -> ANY /polls/{year}/",
        "Polls.test_cancel -> POST /api/votes/{pk}/cancel/",
        "Polls.test_detail -> GET /api/votes/{pk}/",
        "Polls.test_results -> ANY /polls/{slug}/results",
    }
    assert app.edges("renders") == {"Results -> polls/templates/polls/results.html"}


SETTINGS = {
    "tool/__init__.py": "",
    "tool/jobs.py": "def main(): ...\n\nclass Nightly:\n    def run(self): ...\n\napp = object()\n",
    "setup.cfg": "[options.entry_points]\nconsole_scripts =\n  a = tool.jobs:main\n  b = tool.jobs:gone\n",
    "Procfile": "web: gunicorn tool.jobs:app\n# web: tool.jobs:main\n",
    "logging.yaml": "handlers:\n  class: tool.jobs.Nightly\n  host: tool.jobs.example.com\n",
    "settings.py": 'SCHEDULE = {"task": "tool.jobs.Nightly.run", "other": "os.path.join"}\n',
}


def test_entry_points_and_dotted_names_in_settings():
    app = Application(SETTINGS)
    assert app.edges("references") == {
        "setup.cfg:3 -> main",
        "Procfile:1 -> app",
        "logging.yaml:2 -> Nightly",
        "SCHEDULE -> Nightly.run",
    }


def test_a_router_s_urls_may_be_spread_into_a_list_and_a_browser_s_base_may_end_in_api():
    urls = """
        from django.urls import include, path
        from rest_framework.routers import DefaultRouter
        class Pots:
            def list(self): pass
        def beds(request): pass
        router = DefaultRouter()
        router.register("pots", Pots)
        urlpatterns = [path("api/", include([path("beds/", beds), *router.urls])), path("old/trays/", beds)]
    """
    page = """
        const pots = () => http.get(`${window.base}pots/`);
        const trays = () => http.get(`${window.base}trays/`);
        const beds = () => apiRequest(new URL("api/beds/", document.baseURI));
        const apiRequest = (url) => fetch(url, { method: "GET" });
    """
    app = Application({"urls.py": urls, "web/page.js": page})
    assert app.routes() == {"GET /api/pots/": "Pots.list", "ANY /api/beds/": "beds", "ANY /old/trays/": "beds"}
    assert app.edges("requests") == {"pots -> GET /api/pots/", "beds -> ANY /api/beds/", "trays ?> ANY /old/trays/"}
