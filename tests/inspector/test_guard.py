import pytest

from tests.inspector.served import send

CALLS = ["status", "ask", "controls", "save", "questions", "mark", "communities", "calls", "memories"]
CALLS += ["history", "call", "memory", "change"]


@pytest.mark.parametrize("token", ["", "wrong", "%C3%A9"])
def test_the_page_and_every_call_need_the_token(inspector, token):
    port = inspector.address.port
    replies = [send(port, "POST", f"/api/{name}?token={token}", body="{}") for name in CALLS]
    for reply in [send(port, "GET", f"/?token={token}"), *replies]:
        assert reply.status == 403
        assert "doclea inspect" in reply.text
        assert inspector.address.token not in reply.text


def test_the_address_that_a_browser_is_given_holds_no_token_and_works_once(inspector):
    address, url = inspector.address, inspector.address.single_use_url()
    assert address.token not in url
    first, second = (send(address.port, "GET", url[url.index("/?") :]) for _ in range(2))
    assert (first.status, first.headers["Location"]) == (307, address.url)
    assert second.status == 403 and address.token not in second.text


def test_only_its_own_host_names_are_answered(inspector):
    port = inspector.address.port
    assert inspector.post("status", "{}", Host=f"localhost:{port}").status == 200
    for host in (f"example.invalid:{port}", f"127.0.0.1.example.invalid:{port}", "127.0.0.1", ""):
        assert inspector.post("status", "{}", Host=host).status == 403
        assert send(port, "GET", "/static/scripts/main.js", {"Host": host}).status == 403


def test_another_origin_changes_nothing_even_with_the_token(inspector):
    own, body = f"http://127.0.0.1:{inspector.address.port}", '{"shares": {"code": {"rag": 0.5}}}'
    for origin in ("http://example.invalid", "null", "http://127.0.0.1", f"{own}.example.invalid"):
        assert inspector.post("save", body, Origin=origin).status == 403
        assert all(inspector.post(name, "{}", Origin=origin).status == 403 for name in CALLS)
    assert not (inspector.root / ".doclea" / "config.toml").exists()
    assert inspector.post("save", body, Origin=own).status == 200


def test_every_reply_forbids_outside_and_inline_content(inspector):
    paths = {f"/?token={inspector.address.token}": 200, "/static/scripts/main.js": 200, "/": 403, "/static/no.js": 404}
    for path, status in paths.items():
        reply = send(inspector.address.port, "GET", path)
        policy = reply.headers["Content-Security-Policy"]
        assert reply.status == status
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert reply.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("path", ["/static/../app.py", "/static/%2e%2e/app.py", "/static/../api/status", "/static/"])
def test_no_other_file_or_call_is_reached_through_the_static_folder(inspector, path):
    assert {send(inspector.address.port, method, path).status for method in ("GET", "POST")} == {404}


def test_a_body_that_is_too_large_or_no_object_is_refused(inspector):
    assert inspector.post("ask", " " * (2 * 1024 * 1024 + 1)).status == 413
    for body in ("", "[]", "{", "[" * 100_000, b"\xff"):
        reply = inspector.post("ask", body)
        assert reply.status == 400 and "JSON object" in reply.text
