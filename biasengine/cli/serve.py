"""`biasengine serve`."""

import socket
from collections.abc import Sequence
from typing import Annotated

from biasengine.core.errors import InputError, import_extra, notice
from biasengine.core.files import Source
from biasengine.data.declared import Option
from biasengine.operations.declaring import Output, Outputs, operation
from biasengine.operations.workspace import Request, Workspace
from biasengine.plugin.biases import Between

_SECONDS_TO_FINISH = 3
"""How long a server that is told to stop waits for its clients."""


@operation("serve MODEL", reads_files=False)
def serve(
    work: Workspace,
    request: Request,
    *,
    port: Annotated[int, Between(0, 65535), Option("The port; 0 takes a free one.")] = 8000,
    host: Annotated[str, Option("Where to listen. Beyond this machine, it needs a token.")] = "127.0.0.1",
    allow_host: Annotated[Sequence[str], Option("Answer to this name too, as behind a proxy.", "NAME")] = (),
    token_file: Annotated[
        str | None, Option("A file with the token that requests must give.", "FILE")
    ] = None,
    writable: Annotated[bool, Option("Let requests add and remove cases, in MODEL itself.")] = False,
) -> Outputs:
    """Answer over HTTP: POST /predict, POST /explain and GET /health.

    With --writable, also POST /cases and DELETE /cases/ID. A change is on disk before it is acknowledged.
    """
    uvicorn = import_extra("uvicorn", "server")
    from biasengine.server import create_app
    from biasengine.server.guards import OWN_NAMES, host_in

    (model_file,) = request.words
    token = None if token_file is None else _token_in(token_file)
    if host not in OWN_NAMES and not token:
        hint = "Put a long random word in a file, and name that with --token-file."
        raise InputError(f"on `{host}`, others could reach the model, so it needs a token", hint)
    hosts = (*OWN_NAMES, *(host_in(name) or name for name in allow_host)) if host in OWN_NAMES else None
    app = create_app(
        model_file, writable=writable, token=token, hosts=hosts, jobs=work.jobs, registry=work.registry
    )
    with listening(host, port) as listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        yield Output(record={"model": model_file, "url": address})
        notice(f"serving {model_file} at {address}; stop with Ctrl-C")
        config = uvicorn.Config(
            app, log_level="warning", proxy_headers=False, timeout_graceful_shutdown=_SECONDS_TO_FINISH
        )
        uvicorn.Server(config).run([listener])


def _token_in(file: str) -> str:
    words = "".join(Source(file).lines()).split()
    if len(words) != 1:
        raise InputError("must hold one word, the token", "Put a long random word in it.", file=file)
    return words[0]


def listening(host: str, port: int) -> socket.socket:
    """A socket that listens there."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        hint = "Choose another --port or --host."
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}", hint) from error
    # Connections inherit this. Without it, each answer would wait 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
