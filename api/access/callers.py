"""Who may call: the token, and the checks that keep web pages out."""

import hmac
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.refusals import refusal

_OPEN_PATHS = ("/health", "/docs", "/openapi.json", "/static-offline-docs/", "/console/")
_HEADERS = [(b"x-content-type-options", b"nosniff"), (b"x-frame-options", b"DENY"), (b"cache-control", b"no-store")]


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.casefold() == "localhost"


class Access:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        await (self._refuse(scope) or self._app)(scope, receive, guarded)

    def _refuse(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        # A page whose own name was pointed at 127.0.0.1 passes for same-origin, but it can't know the token.
        if not self._token and not is_loopback(name):
            return refusal(403, "foreign_host", "Call tapwise as localhost or 127.0.0.1, or start it with a token.")
        if origin is not None and origin.casefold() not in (f"http://{host}".casefold(), f"https://{host}".casefold()):
            return refusal(403, "foreign_origin", "Pages of other sites may not call tapwise.")
        if headers.get("sec-fetch-site") in ("cross-site", "same-site") and headers.get("sec-fetch-mode") != "navigate":
            return refusal(403, "foreign_origin", "Pages of other sites may not call tapwise.")
        if self._token and scope["path"] != "/" and not scope["path"].startswith(_OPEN_PATHS):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.casefold() != "bearer" or not hmac.compare_digest(given.encode("latin-1"), self._token.encode()):
                detail = "Send the service's token, as the header Authorization: Bearer TOKEN."
                return refusal(401, "token_needed", detail, {"WWW-Authenticate": "Bearer"})
        return None
