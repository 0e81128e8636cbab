"""Who may talk to the inspector: its own page, opened by the address that was printed."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"
STATIC_PREFIX = "/static/"

_HEADERS = {
    # With trusted types and no policy, the browser refuses to turn any string into markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Address:
    port: int
    token: str
    _tickets: set[str] = field(default_factory=set)

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    def single_use_url(self) -> str:
        """For a browser's command line, which the machine's other users can read."""
        self._tickets.add(ticket := secrets.token_urlsafe(24))
        return f"http://{LOOPBACK}:{self.port}/?ticket={ticket}"

    def redeem(self, ticket: str) -> bool:
        is_valid = ticket in self._tickets
        self._tickets.discard(ticket)
        return is_valid

    @property
    def hosts(self) -> list[str]:
        return [f"{name}:{self.port}".removesuffix(":80") for name in (LOOPBACK, "localhost")]


def guarded(app: ASGIApp, address: Address) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request, answer = Request(scope), app
        if address.redeem(request.query_params.get("ticket", "")):
            answer = RedirectResponse(address.url)
        elif refusal := _refusal(request, address):
            answer = PlainTextResponse(refusal, 403)
        await answer(scope, receive, send_with_headers)

    return guard


def _refusal(request: Request, address: Address) -> str | None:
    host = request.headers.get("host", "").lower()
    if host not in address.hosts:
        return f"The inspector answers only at {' and '.join(address.hosts)}."
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return "The inspector answers only its own page."
    # A module script cannot send a token, and the page's own files hold nothing of the project.
    if request.scope["path"].startswith(STATIC_PREFIX):
        return None
    given = request.headers.get("x-doclea-token") or request.query_params.get("token", "")
    if not secrets.compare_digest(given.encode("utf-8", "replace"), address.token.encode()):
        return "Open the whole address that `doclea inspect` printed. Its token changes at every start."
    return None
