from doclea import Project
from doclea.context.cache import AnswerCache
from doclea.settings import Settings

TOKENS, TAXES = "why do access tokens expire", "vat_for"


def hit(project, query, **options):
    return project.context(query, **options).metadata.cache_hit


def test_whatever_shapes_an_answer_is_in_the_key(project):
    assert [hit(project, TAXES), hit(project, TAXES), hit(project, TAXES, include_evidence=False)] == [
        False,
        True,
        True,
    ]
    for options in ({"token_budget": 500}, {"template": "compact"}, {"filters": {"paths": "shop"}}):
        assert not hit(project, TAXES, **options)


def test_a_memory_drops_only_the_answers_that_it_bears_on(project):
    project.context(TOKENS)
    project.context(TAXES)
    stored = project.store("Access tokens expire so that a stolen one is soon useless.")
    assert [hit(project, TOKENS), hit(project, TAXES)] == [False, True]
    project.store(id=stored.id, importance=0.9)
    assert [hit(project, TOKENS), hit(project, TAXES)] == [False, True]
    project.delete(stored.id)
    assert [hit(project, TOKENS), hit(project, TAXES)] == [False, True]
    project.store("Agreed with the accountants in March.", symbols=["vat_for"])
    assert [hit(project, TOKENS), hit(project, TAXES)] == [True, False]


def test_the_least_recently_used_answer_goes_first(shop):
    with Project.open(shop.root, settings={"cache_entries": 2}) as project:
        hits = [hit(project, query) for query in ("sign", "Basket", "sign", "Invoice", "sign", "Basket")]
        assert hits == [False, False, True, False, True, False]
        cache = project.status().cache
        assert (cache.hits, cache.misses, cache.entries, cache.evictions) == (2, 4, 2, 2)
        assert project.status(clear_cache=True).cache.entries == 0


def test_an_answer_expires(project):
    now = [0.0]
    project._cache = AnswerCache(Settings(), lambda: now[0])
    project.context(TAXES)
    now[0] = 299
    assert hit(project, TAXES)
    now[0] = 301
    assert not hit(project, TAXES)


def test_a_setting_turns_it_off(shop):
    with Project.open(shop.root, settings={"cache": False}) as project:
        assert [hit(project, TAXES), hit(project, TAXES)] == [False, False]


def test_a_commit_drops_the_answers_that_ask_why_about_code(project, shop):
    shop.commit("Start")
    source = (shop.root / "shop/billing/taxes.py").read_text(encoding="utf-8")
    shop.write({"shop/billing/taxes.py": source.replace("// 100", "// 100 if cents > 0 else 0")})
    why = "why is vat_for like this?"
    project.context(why)
    project.context("Basket")
    shop.commit("Spare refunds\n\nAuditors objected in March, because negative lines were reported twice.")
    assert "Auditors objected" in project.context(why).text
    assert hit(project, "Basket")


def test_evidence_can_be_had_of_an_answer_that_was_cached_without_it(project):
    fresh = project.context("vat_for")
    project.status(clear_cache=True)
    assert project.context("vat_for", include_evidence=False).evidence == []
    cached = project.context("vat_for")
    assert cached.metadata.cache_hit
    assert cached.evidence == fresh.evidence != []
