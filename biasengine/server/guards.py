"""Which requests the server takes: from whom, of what type, and how large."""

import hmac
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

from biasengine.core import limits

OWN_NAMES = ("127.0.0.1", "localhost", "::1")
JSON, TEXT = "application/json", "text/plain"


def host_in(address: str) -> str | None:
    """The host that a URL names, or a text such as `Example.org:443`, in lower case."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname
    except ValueError:
        return None


def check_caller(request: Request, hosts: Collection[str] | None, token: str | None) -> None:
    """Refuse a request that lacks the `token`, or that names a host other than `hosts`, if there are any.

    The names keep a web page that the user visits from reaching a server on the user's own machine.
    """
    if hosts is not None and host_in(request.headers.get("host", "")) not in hosts:
        raise HTTPException(
            400, f"this server answers only to {', '.join(hosts)}; name others with --allow-host"
        )
    if hosts is not None and (origin := request.headers.get("origin")) and host_in(origin) not in hosts:
        raise HTTPException(403, "this server takes no requests from the pages of other hosts")
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if token and not (
        hmac.compare_digest(given.strip().encode("latin-1"), token.encode()) and scheme.lower() == "bearer"
    ):
        message = "this server needs its token, in the header `Authorization: Bearer TOKEN`"
        raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


async def read_body(request: Request, types: Collection[str]) -> tuple[str, str]:
    """The type of a request's body, which must be among `types`, and its text."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind not in types:
        raise HTTPException(415, f"the Content-Type must be {' or '.join(types)}, not `{kind[:60]}`")
    too_large = HTTPException(
        413, f"the body is past the limit of {limits.REQUEST_SIZE:,} bytes; send it in parts"
    )
    declared, body = request.headers.get("content-length", ""), bytearray()
    if declared.isdecimal() and int(declared) > limits.REQUEST_SIZE:
        raise too_large
    async for piece in request.stream():
        body += piece
        if len(body) > limits.REQUEST_SIZE:
            raise too_large
    try:
        return kind, body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise HTTPException(400, f"the body is not UTF-8 text, at byte {error.start:,}") from None
