import pytest

from doclea.graph.extract import parse
from tests.graph.resolve.sample import Sample


def used(files):
    """By the last file: each line with the key that it reaches, or `?name` for an open call."""
    resolution = Sample(files).resolve(list(files)[-1])
    bound = {(edge.line, edge.target) for edge in resolution.edges}
    return bound | {(call.line, f"?{call.name}") for call in resolution.open_calls}


def test_jinja_and_django():
    assert used({
        "models.py": "class LineItem:\n    in_stock = 0\n    def net_price(self): ...\n    def total(self): ...",
        "tags.py": """
            @register.filter(name="money")
            def as_money(x): ...
            @register.simple_tag
            def banner(): ...
            def shorten(x): ...
            env.filters["short"] = shorten
        """,
        "page.html": """
            <a href="x.total">{# line_item.total #}{% comment %}{{ line_item.total }}{% endcomment %}
            {{ line_item.net_price|money:"a.b"|upper }}
            {% if line_item.in_stock %}{% banner size=2 %}{% endif %}
            {{ line_item.total() | short }} {{ url_for('a.b') }}
        """,
    }) == {
        (2, "LineItem.net_price"), (2, "?net_price"), (2, "as_money"), (3, "LineItem.in_stock"), (3, "?in_stock"),
        (3, "banner"), (4, "?total"), (4, "shorten"), (4, "?url_for"),
    }  # fmt: skip


def test_a_name_that_two_types_have_is_no_evidence():
    model = "class User:\n    def full_name(self): ..."
    assert used({"a.py": model, "b.py": model, "p.j2": "{{ user.full_name }}"}) == {(1, "?full_name")}


def test_go():
    assert used({
        "a.go": """
            package a
            type Entry struct{}
            func (e Entry) AgeInDays() int { return 0 }
            func human(n int) string { return "" }
            var funcs = template.FuncMap{"ago": human, "now": func() int { return 0 }}
        """,
        "page.html": '{{/* .Hidden */}}{{ range $e := .Files }}\n{{ .MimeType }}'
                     '{{ .entry.AgeInDays | ago }}{{ now }}{{ end }}',
    }) == {
        (1, "?Files"), (2, "?MimeType"), (2, "?entry"), (2, "?AgeInDays"), (2, "Entry.AgeInDays"), (2, "human"),
        (2, "funcs.now"),
    }  # fmt: skip


def test_handlebars():
    assert used({
        "a.js": "function shout() {}\nHandlebars.registerHelper('loud', shout)",
        "page.hbs": "{{!-- {{loud a}} --}}{{! loud }}\n{{#if this.ready}}{{{loud 'x'}}}{{/if}}",
    }) == {(2, "?ready"), (2, "shout")}  # fmt: skip


def test_angular():
    assert used({
        "cart-list.component.ts": "export class CartListComponent { clear() {} }",
        "cart-list.component.html": '<p>clear()</p>\n<b (click)="clear()"></b>',
    }) == {(2, "CartListComponent.clear"), (2, "?clear")}  # fmt: skip


def test_erb_is_ruby():
    files = {
        "story.rb": "class Story\n  def self.top; end\n  def is_gone?; end\nend",
        "show.html.erb": """
            <%# Story.top %><%% Story.top %>
            <% list = Story.top # all %><% list.each do |story| -%>
              <%= time_ago(1) if story.is_gone? %>
            <% end %>
        """,
    }
    first = {(2, "Story"), (2, "Story.top"), (2, "?each")}
    assert used(files) == first | {(3, "?time_ago"), (3, "Story.is_gone?"), (3, "?is_gone?")}
    assert Sample(files).parsed["show.html.erb"].symbols == []


def test_rails_gives_its_helpers_to_views():
    assert used({
        "app/helpers/dates_helper.rb": "module DatesHelper\n  def ago(t); end\nend",
        "app/controllers/base.rb": "class Base\n  helper_method :viewer\n  def viewer; end\n  def secret; end\nend",
        "config/app.rb": "class << Rails.application\n  def domain; end\nend",
        "app/views/a.html.erb": "<%= ago(1) if viewer %>\n<%= secret + domain %>",
    }) == {(1, "DatesHelper.ago"), (1, "Base.viewer"), (2, "?secret"), (2, "?domain")}  # fmt: skip


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("a.html", '<p th:object="${pet}" th:title="#{pet.age}">\n<b th:text="*{name}" th:if="${pet.tame}">'),
        ("a.jsp", "<%-- ${pet.age} --%>\n${pet.name} <%= pet.isTame() %>"),
    ],
)
def test_a_property_in_a_java_page_is_its_getter(path, page):
    pet = "class Pet { String getName() {} int getAge() {} @Getter boolean tame; }"
    found = used({"Pet.java": pet, path: page})
    assert {each for each in found if "?" not in each[1]} == {(2, "Pet.getName"), (2, "Pet.tame")}


def test_blade_is_php():
    assert used({
        "a.php": "<?php namespace App; class Pot { function getGlaze() {} static function all() {} }",
        "b.php": "<?php function money($n) {}",
        "show.blade.php": """
            {{-- {{ money(1) }} --}} me@example.test @{{ money(1) }}
            @foreach (\\App\\Pot::all() as $pot)
              {!! money($pot->getGlaze()) !!}
            @endforeach
            @php $sum = money(2); @endphp
        """,
    }) == {(2, "Pot"), (2, "Pot.all"), (3, "money"), (3, "Pot.getGlaze"), (3, "?getGlaze"), (5, "money")}  # fmt: skip


def test_razor():
    assert used({
        "a.cs": "class Order { public int Total() => 1; }"
                "static class Money { public static string Show(int n) => null; }",
        "Cart.razor": """
            @model Shop.Order
            me@example.Total @* @Model.Total() *@
            <b @onclick="Clear">@Money.Show(Model.Total()). Done</b>
            @code {
                void Clear() { Money.Show(1); }
            }
        """,
    }) == {
        (3, "Cart.Clear"), (3, "?Clear"), (3, "Money.Show"), (3, "?Show"), (3, "Order.Total"), (3, "?Total"),
        (5, "Money.Show"),
    }  # fmt: skip


def test_plain_html_is_no_code():
    assert parse("a.html", "<p>a.b()</p>") is None


@pytest.mark.parametrize(
    ("first", "code", "language"),
    [
        ("#!/usr/bin/env python3.12", "def run(): ...", "python"),
        ("#!/usr/bin/env -S uv run --script", "def run(): ...", "python"),
        ("#! /bin/bash -e", "run() { :; }", "bash"),
        ("#!/usr/bin/env node", "function run() {}", "javascript"),
        ("#!/usr/bin/ruby -w", "def run; end", "ruby"),
    ],
)
def test_a_script_is_known_by_its_shebang(first, code, language):
    parsed = parse("bin/tool", f"{first}\n{code}\n")
    assert (parsed.language, [(each.name, each.start_line) for each in parsed.symbols]) == (language, [("run", 2)])
    assert parse("bin/tool", "#!/usr/bin/perl\n") is None
