"""The rows that an ORM's queries give are values of their model."""

from tests.graph.resolve.sample import check_calls


def test_django():
    check_calls({"a.py": """
        from django.db import models
        from django.shortcuts import get_object_or_404
        class Bed(models.Model):
            def weed(self): pass
        class Pot(models.Model):
            bed = models.ForeignKey(Bed, models.CASCADE)
            def water(self): pass
        class Cache(dict):
            def water(self): pass
        def tend():
            Pot.objects.filter(size=1).order_by("size").first().water()  # => Pot.water
            for pot in Pot.objects.all():
                pot.bed.weed()  # => Bed.weed
            new, _ = Pot.objects.get_or_create(size=2)
            new.water()  # => Pot.water
            get_object_or_404(Bed, id=1).weed()  # => Bed.weed
            get_object_or_404(Pot.objects.all(), id=1).water()  # => Pot.water
            Pot.objects.values("size").first().water()  # => ?values ?first ?water
            Cache.objects.get().water()  # => ?get ?water
    """})  # fmt: skip


def test_active_record():
    check_calls({"a.rb": """
        class Record < ActiveRecord::Base; end
        class Pot < Record
          def self.dry; end
          def self.first; end
          def water; end
        end
        Pot.find(1).water  # => Pot.water
        Pot.where(size: 1).order(:size).last.water  # => Pot.water
        Pot.where(size: 1).dry  # => Pot.dry
        Pot.where(size: 1).large.last.water  # => ?large ?last ?water
        Pot.first.water  # => Pot.first ?water
    """})  # fmt: skip


def test_eloquent():
    check_calls({"a.php": r"""
        <?php
        use Illuminate\Database\Eloquent\Model;
        class Pot extends Model { function water() {} }
        Pot::findOrFail(1)->water();  // => Pot.water
        Pot::query()->where('size', 1)->first()->water();  // => Pot.water
        foreach (Pot::where('size', 1)->get() as $pot) { $pot->water(); }  // => Pot.water
    """})  # fmt: skip
