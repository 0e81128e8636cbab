"""No text crashes or stalls the readers of mixed files and schemas, and all that they give lies inside the file."""
# ruff: noqa: E501

import pytest

from tests.graph.links.test_odd_input import check_linking
from tests.graph.test_odd_input import resolve_all
from tests.mangling import chances, mangled

_MARKUP = '<p v-for="a in b" :c="d(a)" @e="f" title="{g(1)}"><Row v-slot="{ h }">{{ h(`${i}`) }}</Row></p>\n'
_SCRIPT = "import Row from './Row.vue'\nfunction good() { return 1 }\n"
SAMPLES = {
    "a.vue": f'<template>\n{_MARKUP}</template>\n<script setup lang="ts">\n{_SCRIPT}</script>\n<style>a {{}}</style>',
    "b.vue": f'<template lang="pug">\nRow(:a="b()") {{{{ c }}}}\n</template>\n<script>\n{_SCRIPT}</script>',
    "a.svelte": f"<script>\n{_SCRIPT}</script>\n{{#each a as b (b.c)}}\n<Row on:d={{good}} use:e />\n{{/each}}",
    "a.astro": f"---\n{_SCRIPT}---\n{{a.map((b) => (\n<Row c={{good(b)}} />\n))}}",
    "a.j2": "{# a #}{% for b in c.d_e %}\n{{ b.f(1)|g:'h' }}{% raw %}{{{% endraw %}\n{% endfor %}",
    "a.html": '{{/* a */}}{{ range $b := .C }}\n{{ printf "%d" .D.EfG | h }}{{ end }}',
    "b.html": '<p th:object="${a}" th:text="*{b} + #{c}">\n<%-- d --%><%= e.f() %>',
    "a.component.html": '@if (a()) {\n<p (click)="b()" *ngFor="let c of d">{{ c.e | f }}</p>}',
    "a.hbs": "{{!-- a --}}{{#each b}}\n{{{c this.d}}}{{> e}}{{/each}}",
    "a.erb": "<%# a %><% b.each do |c| # d -%>\n<%= c.e_f? %><% end %>",
    "a.ejs": "<% a.forEach((b) => { %>\n<%= b.cD() %><% }) %>",
    "a.blade.php": '{{-- a --}}@foreach ($b as $c)\n{!! d($c->eF()) !!}<x-g :h="$i" />@php j(); @endphp',
    "a.razor": '@using A\n@model B.C\n@* d *@<p @onclick="E">@Model.F(1)</p>@{ G(); }\n@code { void E() {} }',
    "a.sql": "CREATE TABLE a (\n b int, -- c\n d text DEFAULT 'e');\n-- name: F :one\nSELECT $$ FROM a;\nALTER TABLE a ADD g",
    "a.tf": 'variable "a" {\n b = "${local.c}" # d\n}\nlocals {\n c = var.a\n}\nresource "e" "f" {}',
    "a.proto": "package a;\nmessage B {\n map<int32, C> d = 1; /* e */\n enum C { F = 0; }\n}\nservice G { rpc H(B) returns (B); }",
    "a.graphql": '"""a"""\ntype B implements C {\n d(e: F): [B] # g\n}\nenum F { H }\nquery I { d { ...J } }',
    "a.prisma": "model A {\n b C @default(D) // e\n @@id([b])\n}\nenum C {\n D\n}",
}  # fmt: skip
MARKS = ["}}", "%>", "<!--", "</script>", "<a v-for=", "{#if ", "{/if}", "---", "@(", "@code {", '"""', "$$"]


@pytest.mark.parametrize("path", SAMPLES)
def test_mistyped_and_cut_short(path):
    for rng in chances(path, 40):
        text = mangled(rng, SAMPLES[path], MARKS)
        resolve_all({path: text})
        check_linking({path: text})


@pytest.mark.parametrize("path", ["a.vue", "a.svelte", "a.astro"])
@pytest.mark.parametrize(
    "typed", ["{{ a( }}", "{ `", '<p :a="b(" @c="{">', "<p v-for='x in y'>" * 300, "{#if a}{/each}"]
)
def test_half_typed_markup_costs_no_symbol(path, typed):
    parsed = resolve_all({path: f"{SAMPLES[path]}\n{typed}"}).parsed[path]
    assert [symbol.name for symbol in parsed.symbols] == ["good"]
