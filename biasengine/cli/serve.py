"""`biasengine serve`."""

import socket

import click

from biasengine.cli import options
from biasengine.core.errors import InputError, import_extra, notice
from biasengine.core.files import Source
from biasengine.operations.session import Session
from biasengine.report.terminal import show, show_json

_SECONDS_TO_FINISH = 3
"""How long a server that is told to stop waits for its clients."""


@options.engine_command("serve", reads_files=False)
@click.argument("model_file", metavar="MODEL")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="By default 8000; 0 takes a free one."
)
@click.option(
    "--host", default="127.0.0.1", help="Where to listen. Beyond this machine, it needs --token-file."
)
@click.option(
    "--allow-host", "names", metavar="NAME", multiple=True, help="Answer to this name too, as behind a proxy."
)
@click.option("--token-file", metavar="FILE", help="A file with the token that every request must give.")
@click.option("--writable", is_flag=True, help="Let requests add and remove cases, in MODEL itself.")
def serve(
    session: Session,
    model_file: str,
    port: int,
    host: str,
    names: tuple[str, ...],
    token_file: str | None,
    writable: bool,
) -> None:
    """Answer over HTTP: POST /predict, POST /explain and GET /health.

    With --writable, also POST /cases and DELETE /cases/ID. A change is on disk before it is acknowledged.
    """
    uvicorn = import_extra("uvicorn", "server")
    from biasengine.server import create_app
    from biasengine.server.guards import OWN_NAMES, host_in

    token = None if token_file is None else _token_in(token_file)
    if host not in OWN_NAMES and not token:
        hint = "Put a long random word in a file, and name that with --token-file."
        raise InputError(f"on `{host}`, others could reach the model, so it needs a token", hint)
    hosts = (*OWN_NAMES, *(host_in(name) or name for name in names)) if host in OWN_NAMES else None
    app = create_app(
        model_file, writable=writable, token=token, hosts=hosts, jobs=session.jobs, registry=session.registry
    )
    with _listening(host, port) as listener:
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        if session.as_json:
            show_json({"model": model_file, "url": address})
            show([])  # which flushes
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


def _listening(host: str, port: int) -> socket.socket:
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
