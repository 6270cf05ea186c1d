"""Answering small requests that wait at the same time in one go, which costs little more than one does."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

_SECONDS_FOR_LATECOMERS = 0.001


@dataclass
class _Group:
    bodies: list[str] = field(default_factory=list)
    responses: Sequence[Response] = ()


class Gatherer:
    """Requests take turns, and those of one kind that have gathered meanwhile share a turn."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._waiting: dict[Hashable, _Group] = {}

    async def respond(
        self,
        kind: Hashable,
        body: str,
        alone: Callable[[], Response],
        together: Callable[[list[str]], Sequence[Response]],
    ) -> Response:
        """The response to the request with this `body`.

        `together` gives a response for each of several bodies of this `kind`, or none if each must be
        answered by its own `alone`. Both run in another thread.
        """
        group = self._waiting.setdefault(kind, _Group())
        place = len(group.bodies)
        group.bodies.append(body)
        async with self._turn:
            if self._waiting.get(kind) is group:
                if len(group.bodies) > 1:  # or the clients of a busy server would stay in two groups
                    await asyncio.sleep(_SECONDS_FOR_LATECOMERS)
                del self._waiting[kind]
                if len(group.bodies) > 1:
                    group.responses = await run_in_threadpool(together, group.bodies)
            return group.responses[place] if group.responses else await run_in_threadpool(alone)
