from pathlib import Path

from tree_sitter import Query

from doclea.graph.links import queries
from doclea.graph.links.framework import Framework
from doclea.graph.links.frameworks import FRAMEWORKS
from tests.graph.links.application import Application

RAILS = {
    "config/routes.rb": """
        Rails.application.routes.draw do
          root "hives#index"
          get "/hives" => "hives#index"
          resources :hives, only: [:index, :show] do
            resources :frames, only: %i[create destroy]
            post :smoke, on: :member
          end
          namespace :admin do
            resource :apiary, only: [:show]
          end
        end
    """,
    "app/controllers/hives_controller.rb": """
        class HivesController < ApplicationController
          before_action :load
          def index; end
          def smoke
            render :index
            redirect_to @hive
          end
          def load; end
        end
    """,
    "app/controllers/frames_controller.rb": """
        class FramesController < ApplicationController
          def create
            redirect_to hives_path
          end
          def destroy; end
        end
    """,
    "app/controllers/admin/apiaries_controller.rb": "class Admin::ApiariesController\n  def show; end\nend\n",
    "app/views/hives/index.html.erb": """
        <%= render "row", hive: hive %>
        <%= link_to "Out", hive_frame_path(hive, frame), data: { turbo_method: :delete } %>
        <a href="<%= admin_apiary_url %>">Apiary</a>
        <%# render "shared/old" %>
    """,
    "app/views/hives/_row.html.erb": "<%= button_to 'Smoke', smoke_hive_path(hive) %>",
    "app/views/shared/_old.html.haml": "= render 'hives/row'\n= link_to 'Home', root_path",
    "spec/frames_spec.rb": 'it "adds" do\n  post "/hives/#{hive.id}/frames.json"\n  should redirect_to("/")\nend\n',
    "spec/fixtures/saved_page.html": '<a href="/hives">Another site</a> {{ a }}',
}


def test_rails_resources_helpers_and_partials():
    app = Application(RAILS)
    assert app.routes() == {
        "GET /": "HivesController.index",
        "GET /hives": "HivesController.index",
        "GET /hives#2": "HivesController.index",
        "GET /hives/{id}": "",
        "POST /hives/{hive_id}/frames": "FramesController.create",
        "DELETE /hives/{hive_id}/frames/{id}": "FramesController.destroy",
        "POST /hives/{id}/smoke": "HivesController.smoke",
        "GET /admin/apiary": "Admin.ApiariesController.show",
    }
    assert app.edges("requests") == {
        "HivesController.smoke ?> GET /hives/{id}",
        "FramesController.create -> GET /hives",
        "index.html.erb:2 -> DELETE /hives/{hive_id}/frames/{id}",
        "index.html.erb:3 -> GET /admin/apiary",
        "_old.html.haml:2 -> GET /",
        "_row.html.erb:1 -> POST /hives/{id}/smoke",
        "frames_spec.rb:3 ?> GET /",
        "frames_spec.rb:2 -> POST /hives/{hive_id}/frames",
    }
    assert app.edges("renders") == {
        "HivesController.index -> app/views/hives/index.html.erb",
        "HivesController.smoke -> app/views/hives/index.html.erb",
        "_old.html.haml:1 -> app/views/hives/_row.html.erb",
        "index.html.erb:1 -> app/views/hives/_row.html.erb",
    }


LARAVEL = {
    "routes/web.php": r"""
        <?php
        use App\Http\Controllers as Web;
        use App\Http\Controllers\BreadController;

        Route::middleware('auth')->prefix('shop')->name('shop.')->group(function () {
            Route::resource('loaves', BreadController::class)->only(['index']);
            Route::controller(BreadController::class)->group(function () {
                Route::put('/bake/{oven?}', 'bake')->name('bake');
            });
        });
        Route::get('/old', 'BreadController@index');
        Route::get('/aliased', [Web\BreadController::class, 'index']);
    """,
    "routes/api.php": "<?php\nRoute::post('bake', [\\App\\Http\\Controllers\\BreadController::class, 'bake']);\n",
    "app/Http/Controllers/BreadController.php": r"""
        <?php
        namespace App\Http\Controllers;
        use App\Heat;
        use App\Oven;
        class BreadController {
            public function index() { return view('bread.list'); }
            public function bake() { Heat::light(); }
            public function cool() { $oven = app(Oven::class); $oven->light(); }
            public function warm() { app('heat')->light(); }
            public function later() { return [Oven::class, 'light']; }
        }
    """,
    "app/Oven.php": "<?php\nnamespace App;\nclass Oven { public function light() {} }\n",
    "app/Heat.php": """
        <?php
        namespace App;
        class Heat extends Facade { protected static function getFacadeAccessor() { return 'heat'; } }
    """,
    "app/Provider.php": """
        <?php
        namespace App;
        class Provider { function register() { $this->app->singleton('heat', fn () => new Oven()); } }
    """,
    "resources/views/bread/list.blade.php": """
        @extends('layout')
        <x-price-tag />
        <form action="{{ route('shop.bake') }}" method="POST">@method('PUT')</form>
        <a href="{{ url('/old') }}">Old</a>
    """,
    "resources/views/layout.blade.php": "<html></html>",
    "resources/views/components/price-tag.blade.php": "<b></b>",
    "tests/BreadTest.php": """
        <?php
        class BreadTest { function test_bakes() { $this->actingAs($user)->postJson('/api/bake'); } }
    """,
}


def test_laravel_groups_resources_facades_and_blade():
    app = Application(LARAVEL)
    assert app.routes() == {
        "GET /shop/loaves": "BreadController.index",
        "PUT /shop/bake": "BreadController.bake",
        "PUT /shop/bake/{oven}": "BreadController.bake",
        "GET /old": "BreadController.index",
        "GET /aliased": "BreadController.index",
        "POST /api/bake": "BreadController.bake",
    }
    assert app.edges("requests") == {
        "list.blade.php:3 -> PUT /shop/bake",
        "list.blade.php:4 -> GET /old",
        "BreadTest.test_bakes -> POST /api/bake",
    }
    assert app.edges("renders") == {
        "BreadController.index -> resources/views/bread/list.blade.php",
        "list.blade.php:1 -> resources/views/layout.blade.php",
        "list.blade.php:2 -> resources/views/components/price-tag.blade.php",
    }
    assert {f"BreadController.{name} -> Oven.light" for name in ("bake", "cool", "warm")} <= app.edges("calls")
    assert "BreadController.later -> Oven.light" in app.edges("references")


def test_the_manuals_example_adds_a_framework(monkeypatch):
    page = (Path(__file__).parents[3] / "docs/frameworks.md").read_text(encoding="utf-8")
    example, known = page.split("```scheme")[1].partition("```")[0], queries._query
    monkeypatch.setitem(FRAMEWORKS, "sinatra", Framework("sinatra", "ruby", "sinatra.scm", markers="sinatra"))
    monkeypatch.setattr(queries, "_query", lambda *of: Query(of[0], example) if of[1] == "sinatra.scm" else known(*of))
    app = Application({"app.rb": 'require "sinatra"\nget "/teas/:id" do\n  erb :tea\nend\n', "views/tea.erb": ""})
    assert app.edges("renders") == {"GET /teas/{id} -> views/tea.erb"}


def test_inertia_renders_a_component_by_name():
    pots = "<?php\nfunction edit() { return Inertia::render('Pots/Edit'); }\nfunction all() { return inertia('Pots'); }"
    pages = dict.fromkeys(["resources/js/Pages/Pots/Edit.vue", "resources/js/Pages/Pots.tsx"], "")
    rendered = Application({"app/pots.php": pots, **pages}).edges("renders")
    assert sorted(each.split(" ")[0] + each.rpartition(".")[2] for each in rendered) == ["alltsx", "editvue"]
