"""The frameworks that Doclea knows. docs/frameworks.md says how to add one."""

import re

from doclea.graph.links.framework import HTML, TEMPLATE_FILES, Action, Framework, Phrase
from doclea.graph.links.frameworks import by_file, conventions, rails

_JS = "javascript typescript"
_RAILS_ROUTES = r"(?:^|/)config/routes(?:\.rb$|/)"
_RAILS_CONTROLLERS = r"(?:^|/)(?:controllers/(.+)_controller|mailers/(.+))\.rb$"
_RAILS_FOLDER = rf"{_RAILS_CONTROLLERS}|(?:^|/)views/(.+)/"
_GO_ROUTES = r"\.(?:Handle|HandleFunc|Mount|Route|Group|StripPrefix|GET|POST)\( NewServeMux /mux\" /chi /gin\" /fiber"
_ECHO = "labstack/echo"
_QUOTED = r"""["'](?P<{}>[^"'\n]{{1,200}})["']"""
_TEMPLATE, _NAME = _QUOTED.format("template"), _QUOTED.format("name")
_SETTINGS = r"\.(?:toml|cfg|ini|ya?ml|conf|service|sh)$|(?:^|/)(?:Procfile|Dockerfile[^/]*|Makefile|setup\.py)$"
_KOTLIN_MAPPING = (
    r"(?m)^[ \t]*+@(?P<method>Get|Post|Put|Patch|Delete|Request)Mapping"
    r"""(?:\s|\(\s*+(?:(?:value|path) = )?\[?"(?P<path>[^"$]*+)"|\((?=\)|produces|consumes))"""
)
_DOTTED = r"[A-Za-z_]\w*+(?:(?:\.\w++)*+:[A-Za-z_][\w.]*+|(?:\.\w++){2,}+)"
_TAG = r"<(?P<name>{})(?P<url>(?:\s(?:=>|[^<>]){{0,2000}}+)?)>"
_BLADE = {"finds": "views/{name}.*", "dotted": ""}
_RAZOR = {"finds": "{beside}.* Shared/{name}.* {name}"}

_WEB = (
    Framework(
        "fastapi",
        "python",
        "fastapi.scm",
        keeps_slash=True,
        markers=r"@[\w.]+\.(?:get|post|put|patch|delete|head|options|websocket|api_route)\( Router\( FastAPI _router\(",
    ),
    Framework(
        "flask",
        "python",
        "flask.scm",
        separator=".",
        keeps_slash=True,
        markers=r"\.route\( Blueprint\( Flask\( _blueprint\( add_url_rule add_resource",
        class_handlers="get post put patch delete dispatch_request",
    ),
    Framework(
        "django",
        "python",
        "django.scm",
        separator=":",
        keeps_slash=True,
        rewrite=conventions.django,
        markers=r"urlpatterns urls\simport[^\n]*path",
        class_handlers="get post put patch delete dispatch get_queryset get_object get_context_data form_valid",
    ),
    Framework(
        "django rest framework",
        "python",
        "django_rest.scm",
        separator="-",
        keeps_slash=True,
        markers=r"outer\.register\( @action\(",
        rewrite=conventions.django_rest,
        actions=(
            Action("list", "GET", "", "list", "ListModelMixin|ModelViewSet"),
            Action("create", "POST", "", "list", r"CreateModelMixin|\bModelViewSet"),
            Action("retrieve", "GET", "{}/", "detail", "RetrieveModelMixin|ModelViewSet"),
            Action("update", "PUT", "{}/", "detail", r"UpdateModelMixin|\bModelViewSet"),
            Action("partial_update", "PATCH", "{}/", "detail", r"UpdateModelMixin|\bModelViewSet"),
            Action("destroy", "DELETE", "{}/", "detail", r"DestroyModelMixin|\bModelViewSet"),
        ),
    ),
    Framework(
        "express",
        _JS,
        "express.scm",
        markers=r"express outer Hono astify app\. App\. server\. \.render\(",
    ),
    Framework(
        "nestjs",
        _JS,
        "nestjs.scm",
        markers=r"@Controller\( setGlobalPrefix enableVersioning",
        rewrite=conventions.nestjs,
    ),
    Framework(
        "nextjs",
        _JS,
        "exports.scm",
        files=r"(?:^|/)(?:app/(?:.*/)?(?:route|page)|pages/.*)\.[jt]sx?$",
        rewrite=by_file.nextjs,
    ),
    Framework("nuxt", _JS, "exports.scm", files=by_file.NUXT_FILE, rewrite=by_file.nuxt),
    Framework(
        "sveltekit",
        files=rf"{by_file.SVELTEKIT_FOLDER}[^/]*\.svelte$",
        phrases=(Phrase("route", r"\A(?s:.)"), Phrase("request", _TAG.format("form|button"))),
        rewrite=by_file.sveltekit,
    ),
    Framework(
        "sveltekit server",
        _JS,
        "exports.scm",
        files=rf"{by_file.SVELTEKIT_FOLDER}\+server\.[jt]s$",
        rewrite=by_file.sveltekit_server,
    ),
    Framework(
        "sveltekit actions",
        _JS,
        "sveltekit_actions.scm",
        files=rf"{by_file.SVELTEKIT_FOLDER}\+page\.server\.[jt]s$",
        rewrite=by_file.sveltekit_actions,
    ),
    Framework(
        "razor pages",
        "csharp",
        "razor_pages.scm",
        files=rf"{by_file.RAZOR_FILE}\.cs$",
        ignores_case=True,
        rewrite=by_file.razor_handlers,
    ),
    Framework(
        "razor page",
        files=rf"{by_file.RAZOR_FILE}$",
        phrases=(Phrase("mount", r'(?m)^[ \t]*+@page[ \t]++"(?P<path>[^"\n]{1,300}+)"', {"replaces": ""}),),
        rewrite=by_file.razor_page,
    ),
    Framework("spring", "java", "spring.scm", markers=r"Mapping\( Mapping\s*\n @Controller", unless="@FeignClient"),
    Framework(
        "spring in kotlin",
        "kotlin",
        "spring_kotlin.scm",
        files=r"\.kt$",
        markers="Mapping ockMvc estTemplate",
        unless="@FeignClient",
        phrases=(Phrase("route", _KOTLIN_MAPPING, {"certain": ""}),),
        rewrite=conventions.spring_kotlin,
    ),
    Framework(
        "aspnet",
        "csharp",
        "aspnet.scm",
        markers=r"Controller \.Map[A-Z] lient\. HttpRequestMessage",
        ignores_case=True,
        view_folder=r"(\w+)Controller\.cs$",
        rewrite=conventions.aspnet,
    ),
    Framework("axum", "rust", "axum.scm", markers="Router"),
    Framework("go", "go", "go.scm", markers=_GO_ROUTES, unless=_ECHO, rewrite=conventions.go),
    Framework("echo", "go", "go.scm", markers=_ECHO, rewrite=conventions.go),
    Framework(
        "rails routes", "ruby", "rails_routes.scm", files=_RAILS_ROUTES, has_formats=True, rewrite=rails.rewrite_routes
    ),
    Framework(
        "rails",
        "ruby",
        "rails.scm",
        files=rf"^(?!.*{_RAILS_ROUTES})",
        view_folder=_RAILS_FOLDER,
        rewrite=rails.rewrite_records,
    ),
    Framework(
        "rails controllers", "ruby", "rails_controllers.scm", files=_RAILS_CONTROLLERS, view_folder=_RAILS_FOLDER
    ),
    Framework(
        "rails views",
        "ruby",
        "rails_views.scm",
        files=rf"^(?!.*{_RAILS_CONTROLLERS})",
        markers="render",
        view_folder=_RAILS_FOLDER,
        rewrite=rails.rewrite_views,
    ),
    Framework(
        "laravel",
        "php",
        "laravel.scm",
        files=r"(?<!\.blade)\.php$",
        separator=".",
        class_handlers="__invoke",
        rewrite=conventions.laravel,
        actions=(
            Action("index", "GET"),
            Action("create", "GET", "create"),
            Action("store", "POST"),
            Action("show", "GET", "{}"),
            Action("edit", "GET", "{}/edit"),
            Action("update", "PUT PATCH", "{}"),
            Action("destroy", "DELETE", "{}"),
        ),
    ),
    Framework(
        "laravel container",
        "php",
        "laravel_container.scm",
        markers=r"app\( resolve\( make\(",
        rewrite=conventions.laravel_container,
    ),
)

_CLIENTS = (
    Framework(
        "python clients",
        "python",
        "python_clients.scm",
        markers=r"\"/[\w{\"] '/[\w{'] \}/ lient requests httpx reverse(?:_lazy)?\( url_for edirect",
    ),
    Framework(
        "python templates",
        "python",
        "python_templates.scm",
        markers="render emplate inclusion_tag",
    ),
    Framework(
        "javascript clients",
        _JS,
        "javascript_clients.scm",
        markers=r"\"/ '/ `/ \}/ etch axios ttp equest lient api Api",
        unless=r"from .msw\b",
    ),
    Framework(
        "java clients",
        "java",
        "java_clients.scm",
        markers=r"ockMvc \.perform\( Rest(?:Template|Assured|Client) Web(?:Test)?Client restassured",
    ),
    Framework("rust clients", "rust", "rust_clients.scm", markers=r"reqwest \.uri\( lient TestServer"),
    Framework("go clients", "go", "go_clients.scm", markers=r"net/http \"/\w emplate ender \.HTML\("),
)

_TEXTS = (
    Framework(
        HTML,
        files=rf"{TEMPLATE_FILES}|\.(?:vue|svelte|astro|[jt]sx)$",
        phrases=(
            Phrase(
                "render", r"th:(?:replace|insert|include)=\"~?\{?(?P<template>[\w/-]+)", {"finds": "templates/{name}.*"}
            ),
        ),
    ),
    Framework(
        "jinja and django",
        files=rf"{TEMPLATE_FILES}|(?:^|/)templates/.*(?<!\.py)$",
        phrases=(
            Phrase(
                "render",
                rf"\{{%[-+]?\s*(?:include|extends|import|from|embed)\s+{_TEMPLATE}",
                {"finds": "templates/{name} {name} {beside}"},
            ),
            Phrase("named", rf"(?:\{{%\s*url\s+|\burl_for\(\s*){_NAME}"),
        ),
    ),
    Framework(
        "go templates",
        files=TEMPLATE_FILES,
        markers=r"\{\{",
        phrases=(
            Phrase("template", rf"\{{\{{-?\s*(?:define|block)\s+{_NAME}"),
            Phrase("render", rf"\{{\{{-?\s*(?:template|partial)\s+{_TEMPLATE}", {"finds": "#{name} {name}"}),
            Phrase("named", rf"\{{\{{-?\s*route\s+{_NAME}"),
        ),
    ),
    Framework(
        "handlebars and ejs",
        files=TEMPLATE_FILES,
        phrases=(
            Phrase(
                "render",
                r"\{\{~?#?>\s*[\"']?(?P<template>[\w./-]+)",
                {"finds": "partials/{name}.* {beside}.* {name}.*"},
            ),
            Phrase("render", rf"<%[-=]?\s*include\(\s*{_TEMPLATE}", {"finds": "{beside}.* {beside} views/{name}.*"}),
        ),
    ),
    Framework(
        "pug",
        files=r"\.pug$",
        phrases=(
            Phrase(
                "render", r"(?m)^[ \t]*+(?:extends|include) (?P<template>[\w./-]+)", {"finds": "{beside}.* {beside}"}
            ),
        ),
    ),
    Framework(
        "haml and slim",
        files=r"\.(?:haml|slim)$",
        view_folder=_RAILS_FOLDER,
        phrases=(
            Phrase("render", rf"\brender[ (](?:partial: )?{_TEMPLATE}", {"finds": "views/{folder}/_{base}.*"}),
            Phrase("named", r"(?<![\w.@])(?P<name>[a-z]\w*?)_(?:path|url)\b"),
        ),
    ),
    Framework(
        "blade",
        files=r"\.blade\.php$",
        phrases=(
            Phrase("render", rf"@(?:extends|include|includeIf|each|component)\s*\(\s*{_TEMPLATE}(?!\s*\.)", _BLADE),
            Phrase("render", rf"@include(?:When|Unless)\([^,\n]{{1,200}},\s*{_TEMPLATE}(?!\s*\.)", _BLADE),
            Phrase(
                "render",
                r"<x-(?P<template>[\w.-]+)",
                {"finds": "components/{name}.* components/{name}/index.*", "dotted": ""},
            ),
            Phrase("named", rf"(?<![\w>])route\(\s*{_NAME}"),
        ),
    ),
    Framework(
        "razor",
        files=r"\.(?:cshtml|razor)$",
        phrases=(
            Phrase(
                "render",
                rf"(?:<partial\s[^>]{{0,200}}?name=|Partial(?:Async)?\(\s*|\bLayout\s*=\s*){_TEMPLATE}",
                _RAZOR,
            ),
        ),
    ),
    Framework(
        "razor links",
        files=r"\.cshtml$",
        phrases=(Phrase("request", _TAG.format("a|form|button|input")),),
        rewrite=by_file.razor_links,
    ),
    Framework(
        "python dotted names",
        files=r"\.py$",
        markers=rf"\"{_DOTTED}\" '{_DOTTED}'",
        phrases=(Phrase("reference", rf"[\"'](?P<name>{_DOTTED})[\"']", {"language": "python"}),),
    ),
    Framework(
        "python entry points",
        files=_SETTINGS,
        phrases=(
            Phrase(
                "reference",
                rf"(?<![\w./@-])(?P<name>{_DOTTED})(?![/@-])",
                {"language": "python"},
            ),
        ),
    ),
    Framework(
        "java classes in settings",
        files=r"\.(?:xml|properties|ya?ml|factories|imports|gradle)$|META-INF/services/",
        unless=r"<mapper\s",
        phrases=(Phrase("reference", r"(?<![\w.])(?P<name>(?:[a-z]\w*+\.)++[A-Z][\w$]*+)", {"language": "java"}),),
    ),
    Framework(
        "node entry points",
        files=r"(?:^|/)package\.json$",
        phrases=(Phrase("reference", r"(?<![\w./@*-])(?P<name>[\w./-]{1,200}\.[cm]?[jt]sx?)\b", {"file": ""}),),
    ),
    Framework(
        "mybatis",
        files=r"\.xml$",
        markers=r"<mapper\s+namespace=",
        rewrite=conventions.mybatis,
        phrases=(
            Phrase("reference", rf"<mapper\s+namespace={_NAME}", {"language": "java"}),
            Phrase(
                "reference",
                rf"(?s)<(select|insert|update|delete)\s[^>]{{0,500}}?\bid={_NAME}.{{0,20000}}?</\1>",
                {"language": "java", "defines": ""},
            ),
        ),
    ),
)

FRAMEWORKS = {framework.name: framework for framework in (*_WEB, *_CLIENTS, *_TEXTS)}


def frameworks_for(path: str, text: str, language: str = "") -> list[Framework]:
    """Those with a query for the language, or without a language those with phrases."""
    path = re.sub(r"\.\w+$", lambda suffix: suffix[0].lower(), path)
    return [
        framework
        for framework in FRAMEWORKS.values()
        if (language in framework.languages.split() if language else framework.phrases)
        and re.search(framework.files, path)
        and any(re.search(marker, text) for marker in framework.markers.split(" "))
        and not (framework.unless and re.search(framework.unless, text))
    ]
