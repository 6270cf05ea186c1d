"""Workers on a Dask cluster."""

import asyncio
import contextlib
import importlib.metadata
import logging
import operator
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from typing import Any, cast

from biasengine.core.errors import BiasEngineError, import_extra, notice
from biasengine.workers.calls import Reply, WorkerState, pack_call, unpack_reply

distributed = import_extra("distributed", "cluster")

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 30.0
"""How long to wait for a worker where there is none: time enough for one that died to be started again."""
_POLL_SECONDS = 1.0
_one_at_a_time = threading.Lock()


class _StatePlugin(distributed.WorkerPlugin):  # type: ignore[misc,name-defined]
    """The scheduler hands a plugin to each worker once, also to one that joins later."""

    def __init__(self, state: WorkerState) -> None:
        self.state = state


class _Cleaner(distributed.SchedulerPlugin):  # type: ignore[misc,name-defined]
    """Has the scheduler take the state off the workers once its client is gone, even if that was killed."""

    def __init__(self, client: str, state_name: str) -> None:
        self._client, self._state_name, self.name = client, state_name, f"{state_name}-cleaner"

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self._state_name in scheduler.worker_plugins:
                self._task = asyncio.create_task(scheduler.unregister_worker_plugin(None, self._state_name))


def _serve(plugin: str, call: bytes) -> Reply:
    worker = distributed.get_worker()
    name = worker.address if worker.name == worker.address else f"{worker.name} ({worker.address})"
    state: WorkerState = worker.plugins[plugin].state
    # The state is not for two threads at once; a worker's threads go to the neighbour search.
    with _one_at_a_time:
        return state.reply(call, worker.state.nthreads, f"the worker {name}")


class Cluster:
    """The pool of workers of the Dask scheduler at `address`."""

    def __init__(self, address: str, state: WorkerState) -> None:
        self.address, self._name = address, f"biasengine-{uuid.uuid4().hex}"
        with contextlib.ExitStack() as stack:
            stack.enter_context(_quiet())
            self._client = self._connect()
            stack.callback(self._client.close, timeout=CONNECT_SECONDS)
            with self._plain_errors():
                self._await_a_worker()
                workers = self._check_releases()
                self._client.register_plugin(_Cleaner(self._client.id, self._name))
                self._client.register_plugin(_StatePlugin(state), name=self._name)
                # Each worker is asked now, so that one that lacks a plugin is named before any work.
                call = pack_call(operator.is_, None)  # any call makes it load the plugins
                asked = [self.submit(call, workers=[w], allow_other_workers=True) for w in workers]
            for future in asked:
                unpack_reply(self.wait(future))
            self.size = max(1, len(workers))
            self._stack = stack.pop_all()

    def _connect(self) -> Any:
        hint = "Give the address that `dask scheduler` shows, such as tcp://HOST:8786, and see that it runs."
        try:
            host, port = distributed.comm.get_address_host_port(self.address)
        except (ValueError, NotImplementedError):
            host, port = "", 0
        if not host or not 0 < port < 65536:
            message = f"--cluster needs an address with a host and a port, not `{self.address}`"
            raise BiasEngineError(message, hint)
        try:
            return distributed.Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise BiasEngineError(f"no Dask scheduler answers at `{self.address}`", hint) from error

    def _await_a_worker(self) -> None:
        limit = time.monotonic() + WORKERLESS_SECONDS
        while not self._client.nthreads():
            if time.monotonic() >= limit:
                hint = f"Start one: dask worker {self.address} --nthreads 1 --nworkers auto"
                raise BiasEngineError(f"the cluster at {self.address} has no worker", hint)
            notice(f"waiting for a worker to join {self.address}")
            time.sleep(_POLL_SECONDS)

    def _check_releases(self) -> list[str]:
        own = importlib.metadata.version("biasengine")
        releases = self._client.run(importlib.metadata.version, "biasengine", on_error="return")
        for worker, release in sorted(releases.items()):
            if release != own and not isinstance(release, OSError):  # that one has just gone
                has = f"has biasengine {release}" if isinstance(release, str) else "lacks biasengine"
                hint = f"Install biasengine {own} on every worker."
                raise BiasEngineError(f"the worker {worker} {has}", hint)
        return sorted(releases)

    def submit(self, call: bytes, **where: Any) -> Any:
        """Start a packed call on some worker, and give its future."""
        with self._plain_errors():
            return self._client.submit(_serve, self._name, call, pure=False, **where)

    def wait(self, future: Any) -> Reply:
        """The reply to a call, once it has come."""
        with self._plain_errors():
            while True:
                with contextlib.suppress(TimeoutError):
                    return cast(Reply, future.result(_POLL_SECONDS))
                self._await_a_worker()

    @contextlib.contextmanager
    def _plain_errors(self) -> Iterator[None]:
        again = "A search resumes from its --journal."
        try:
            yield
        except BiasEngineError:
            raise
        except distributed.KilledWorker as error:
            hint = f"See the workers' logs; they may lack memory. {again}"
            raise BiasEngineError("one job has killed every worker that took it", hint) from error
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                hint = f"Start it again. {again}"
                raise BiasEngineError(f"the scheduler at {self.address} is gone", hint) from error
            message = f"a job failed on the cluster: {type(error).__name__}: {error}"
            raise BiasEngineError(message, "The scheduler and the workers need biasengine too.") from error

    def close(self) -> None:
        """Give up the workers, and any calls that are still running."""
        self._stack.close()


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks of what it recovers from, and of what we report in plain words."""
    levels = {each: each.level for each in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module=r"distributed\b")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
