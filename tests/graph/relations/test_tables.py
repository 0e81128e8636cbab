import pytest

from doclea.files.tree import FileTree
from doclea.graph.relations import Reporter
from doclea.graph.relations.tables import tables_of

MODELS = {
    "django": {
        "models.py": "from django.db import models\nfrom django.contrib.auth.models import AbstractUser\n"
        "class Dated(models.Model):\n    class Meta:\n        abstract = True\n"
        "class Pot(Dated):\n    size = models.IntegerField()\nclass Bed(AbstractUser):\n    pass\n"
        "class PotForm(forms.ModelForm):\n    pass\nclass Net(keras.Model):\n    pass\n",
    },
    "sqlalchemy": {
        "db.py": "class Base(DeclarativeBase):\n    pass\nclass Pot(Base):\n    __tablename__ = 'pots'\n"
        "class Bed(db.Model):\n    pass\nclass Link:\n    table = Pot.__tablename__\n",
    },
    "sqlmodel": {
        "db.py": "class Named(SQLModel):\n    name: str\nclass Pot(Named, table=True):\n    pass\n"
        "class Bed(\n    SQLModel,\n    table=True,\n):\n    pass\nclass PotOut(Named):\n    pass\n",
    },
    "rails": {
        "app/models/record.rb": "class ApplicationRecord < ActiveRecord::Base\n  primary_abstract_class\nend\n",
        "app/models/pot.rb": "class Pot < ApplicationRecord\nend\nclass Bed < ApplicationRecord\nend\n",
        "db/old/1_fill.rb": "class Fill < ActiveRecord::Migration\n  class Tray < ActiveRecord::Base\n  end\nend\n",
    },
    "laravel": {
        "app/Model.php": "<?php\nnamespace App;\nuse Illuminate\\Database\\Eloquent\\Model as EloquentModel;\n"
        "class Model extends EloquentModel {}\n",
        "app/Pot.php": "<?php\nnamespace App;\nabstract class Thing extends Model {}\nclass Pot extends Thing {}\n",
        "app/Bed.php": "<?php\nuse Illuminate\\Foundation\\Auth\\User as Authenticatable;\n"
        "class Bed extends Authenticatable {}\n",
    },
    "doctrine": {"Pot.php": "<?php\n#[ORM\\Entity]\nclass Pot {}\n#[ORM\\Entity(readOnly: true)]\nclass Bed {}\n"},
    "jpa": {"Pot.java": "@Entity\nclass Pot {}\n@Entity\nclass Bed {}\n// @Entity\nclass Tray {}\n"},
    "entity framework": {
        "Garden.cs": "class Garden : DbContext {\n  public DbSet<Pot> Pots { get; set; }\n"
        "  public DbSet<Bed> Beds => Set<Bed>();\n}\n",
        "Pot.cs": "class Pot {}\nclass Bed {}\nclass Tray {}\n",
    },
    "typeorm": {"pot.ts": "@Entity()\nexport class Pot {}\n@Entity('beds')\nexport class Bed {}\n"},
    "sequelize": {"pot.js": "class Pot extends Model {}\nconst Bed = sequelize.define('Bed', {});\n"},
    "drizzle": {
        "db.ts": "import 'drizzle-orm';\nexport const Pot = pgTable('p', {});\nconst Bed = pgTable('b', {});\n"
    },
    "mongoose": {"db.js": "const Pot = mongoose.model('Pot', a);\nconst Bed = model('Bed', b);\n"},
    "gorm": {
        "db.go": 'package db\ntype Pot struct {\n\tgorm.Model\n}\ntype Bed struct {\n\tID int `gorm:"primaryKey"`\n}\n'
    },
    "ecto": {
        f"{name}.ex": f'defmodule {name} do\n  use Ecto.Schema\n  schema "all" do\n  end\nend\n'
        for name in ("Pot", "Bed")
    },
}
POTS = "CREATE TABLE pots (id int, size int);\n"


@pytest.fixture
def tables(repo, scanned, code_index):
    def find(files):
        found = tables_of(Reporter(*scanned(files), code_index.words.at(FileTree(repo.root).poll())))
        return found.source, sorted(table.name for table in found.found)

    return find


@pytest.mark.parametrize("library", MODELS)
def test_the_models_of_an_orm_are_its_concrete_classes(tables, library):
    assert tables(MODELS[library] | {"docker/init.sql": POTS}) == ("models", ["Bed", "Pot"])


def test_a_table_counts_once_however_many_databases_have_a_schema(tables):
    files = {"db/h2.sql": POTS, "db/mysql.sql": POTS.upper(), "tests/seed.sql": POTS.replace("pots", "beds")}
    assert tables(files) == ("schema", ["pots"])


def test_migrations_tell_only_where_nothing_else_does(tables):
    files = {
        "migrations/1.sql": POTS,
        "store.go": "package store\n// Create table names.\nconst s = `create table if not exists beds (id)`\n",
    }
    assert tables(files) == ("migrations", ["beds", "pots"])
    assert tables({"schema.prisma": "model Pot {\n  id Int\n}\n"}) == ("schema", ["Pot"])
