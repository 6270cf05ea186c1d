"""The server's routes."""

import asyncio
import contextlib
import functools
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from biasengine.cases.case import composed
from biasengine.core import limits
from biasengine.core.errors import BiasEngineError, ModelError, PluginError, notice, without_notices
from biasengine.data.reading import expected_by
from biasengine.model.live import LiveModel
from biasengine.model.predictions import answer_records, explainers
from biasengine.operations import inspecting, models
from biasengine.operations.declaring import Operation
from biasengine.plan.plan import RECOMMENDED
from biasengine.plugin.registry import Registry
from biasengine.report.terminal import json_text
from biasengine.server import bodies, guards
from biasengine.server.gathering import Gatherer


def _json(value: object, status: int = 200, headers: Any = None) -> Response:
    return Response(json_text(value) + "\n", status, headers, guards.JSON)


def _option(request: Request, operation: Operation, name: str) -> Any:
    """The value that the query gives to one of an operation's options, or else its default."""
    option, given = operation.options[name], request.query_params.get(name)
    try:
        return option.default if given is None else option.read(given)
    except ValueError:
        raise HTTPException(400, f"`{name}` must be {option.describe()}") from None


def _predict_options(request: Request) -> tuple[bool, int | None]:
    """The values of `proba` and `top`."""
    proba = request.query_params.get("proba", "0") not in ("0", "false")
    return proba, _option(request, models.predict, "top")


class _Routes:
    """Each route takes a request with its body's type and text, and runs in a thread of its own."""

    def __init__(self, live: LiveModel, writable: bool) -> None:
        self.live, self.writable = live, writable

    def health(self, request: Request, *body: str) -> object:
        model = self.live.model
        return {
            "status": "ok",
            "expression": RECOMMENDED if model.steps else model.expression,
            "cases": len(model) + sum(map(len, model.steps.values())),
            "writable": self.writable,
        }

    def predict(self, request: Request, *body: str) -> object:
        model = self.live.model
        parts = answer_records(model, *bodies.reading(model, *body), *_predict_options(request))
        return [record for part in parts for record in part]

    def predict_together(self, request: Request, single_rows: list[str]) -> list[Response]:
        """A response to each of several requests like this one.

        There are none if the task might relate one row to another, or if there is an error or a notice,
        since those must go to the request that caused them.
        """
        with contextlib.suppress(BiasEngineError, HTTPException), without_notices() as notices:
            model = self.live.model
            reader, sources = bodies.reading(model, guards.JSON, bodies.joined(single_rows))
            if reader.reads_tables:
                parts = list(answer_records(model, reader, sources, *_predict_options(request), apart=True))
                if not bodies.worth_telling(notices):
                    return [_json([record]) for part in parts for record in part]
        return []

    def explain(self, request: Request, *body: str) -> object:
        model = self.live.model
        found = explainers(
            model, *bodies.reading(model, *body), _option(request, inspecting.explain, "neighbours")
        )
        if (wanted := request.query_params.get("case")) is not None:
            found = [(name, explain) for name, explain in found if name == wanted]
            if not found:
                raise HTTPException(404, f"the request has no case `{wanted[:100]}`")
        if len(found) > limits.EXPLANATIONS_IN_A_REQUEST:
            most = limits.EXPLANATIONS_IN_A_REQUEST
            raise HTTPException(413, f"at most {most} cases are explained at once; choose one with ?case=ID")
        return [explain().to_json() for _, explain in found]

    def add(self, request: Request, *body: str) -> object:
        self._require_writable()
        with self.live.held() as model:  # so that the cases are read for the model that gets them
            reader, sources = bodies.reading(model, *body)
            expected = expected_by(model.sample, solved=True)
            return {"ids": self.live.add(reader.read(sources, expected)) if sources else []}

    def remove(self, request: Request, *body: str) -> object:
        self._require_writable()
        if not (ids := self.live.remove([name := composed(request.path_params["id"])])):
            raise HTTPException(404, f"no stored case has the id `{name[:100]}`")
        return {"ids": ids}

    def _require_writable(self) -> None:
        if not self.writable:
            raise HTTPException(403, "this server changes no cases; start it with --writable")


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, BiasEngineError):
        ours = isinstance(error, ModelError | PluginError)
        return _json({"error": str(error).partition("\n")[0], "hint": error.hint}, 500 if ours else 400)
    return _json({"error": "the request was cut short"}, 400)


def create_app(
    path: str | os.PathLike[str],
    *,
    writable: bool = False,
    token: str | None = None,
    hosts: Collection[str] | None = guards.OWN_NAMES,
    jobs: int | None = None,
    registry: Registry | None = None,
) -> Starlette:
    """The ASGI application that `biasengine serve` runs.

    Parameters
    ----------
    path
        The model file. Changes that other programs make to it are noticed.
    writable
        Whether requests may add and remove cases.
    token
        What every request must give in the header `Authorization: Bearer TOKEN`.
    hosts
        The names that the server answers to; None for any.
    jobs, registry
        As for `Model`.
    """
    routes = _Routes(LiveModel(path, jobs=jobs, registry=registry), writable)
    types = (guards.JSON, guards.TEXT) if bodies.reads_text(routes.live.model) else (guards.JSON,)
    gatherer = Gatherer()

    def endpoint(route: Callable[..., Any]) -> Callable[[Request], Awaitable[Response]]:
        def answer(request: Request, *body: str) -> Response:
            with without_notices() as notices:
                result = route(request, *body)
            if result and (notices := bodies.worth_telling(notices)):
                (result[0] if isinstance(result, list) else result)["notices"] = notices
            return _json(result)

        async def respond(request: Request) -> Response:
            guards.check_caller(request, hosts, token)
            try:
                body = await guards.read_body(request, types) if request.method == "POST" else ()
            except asyncio.CancelledError:
                raise HTTPException(503, "the server stopped before the whole request had come") from None
            alone = functools.partial(answer, request, *body)
            if body and route == routes.predict and (keys := bodies.keys_of_single_row(*body)):
                together = functools.partial(routes.predict_together, request)
                return await gatherer.respond((request.scope["query_string"], keys), body[1], alone, together)
            return await run_in_threadpool(alone)

        return respond

    @contextlib.asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        yield
        try:
            if writable:
                routes.live.fold_in()
        except BiasEngineError as error:
            notice(f"{path} holds every change, but also the text of any deleted case: {error.message}")

    return Starlette(
        routes=[
            Route("/health", endpoint(routes.health)),
            Route("/predict", endpoint(routes.predict), methods=["POST"]),
            Route("/explain", endpoint(routes.explain), methods=["POST"]),
            Route("/cases", endpoint(routes.add), methods=["POST"]),
            Route("/cases/{id:path}", endpoint(routes.remove), methods=["DELETE"]),
        ],
        exception_handlers=dict.fromkeys((HTTPException, BiasEngineError, ClientDisconnect), _refusal),
        lifespan=lifespan,
    )
