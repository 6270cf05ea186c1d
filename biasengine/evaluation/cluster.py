"""Workers on a Dask cluster."""

import contextlib
import importlib.metadata
import logging
import pickle
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from biasengine.core.errors import BiasEngineError, import_extra, notice
from biasengine.evaluation.workers import Brief, Post, Reply, received, reply

distributed = import_extra("distributed", "cluster")

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 30.0
"""How long to wait for a worker where there is none: time enough for one that died to be started again."""
_POLL_SECONDS = 1.0
_one_at_a_time = threading.Lock()


class _Resident(distributed.WorkerPlugin):  # type: ignore[misc,name-defined]
    """The scheduler hands a plugin to each worker once, also to one that joins later."""

    def __init__(self, post: Post) -> None:
        self.post = post


def _desk(worker: Any, name: str) -> Any:
    try:
        return worker.plugins[name].post.desk(worker.state.nthreads)
    except BiasEngineError as error:
        error.message, error.file = (
            f"on the worker {_called(worker.name, worker.address)}, {error.message}",
            None,
        )
        raise


def _called(name: object, address: str) -> str:
    return address if name == address else f"{name} ({address})"


def _serve(name: str, sealed: bytes) -> Reply:
    method, item = pickle.loads(sealed)
    # A desk is not for two threads at once; a worker's threads go to the neighbour search.
    with _one_at_a_time:
        return reply(lambda: method(_desk(distributed.get_worker(), name), item))


def _nothing(desk: object, item: object) -> None:
    return None


class Cluster:
    def __init__(self, address: str, brief: Brief[Any]) -> None:
        self.address, self._name = address, f"biasengine-{uuid.uuid4().hex}"
        with contextlib.ExitStack() as stack:
            stack.enter_context(_quiet())
            self._client = self._connect()
            stack.callback(self._client.close, timeout=CONNECT_SECONDS)
            with self._plain_errors():
                self._await_a_worker()
                workers = self._check_releases()
                stack.callback(self._withdraw)
                self._client.register_plugin(_Resident(Post(brief)), name=self._name)
                # Each worker is asked now, so that one that lacks a plugin is named before any work.
                asked = [self.submit(_nothing, None, workers=[w], allow_other_workers=True) for w in workers]
            for future in asked:
                received(self.wait(future))
            self.size = max(1, len(workers))
            self._stack = stack.pop_all()

    def _connect(self) -> Any:
        hint = "Give the address that `dask scheduler` shows, such as tcp://HOST:8786, and see that it runs."
        try:
            host, port = distributed.comm.get_address_host_port(self.address)
        except (ValueError, NotImplementedError):
            host, port = "", 0
        if not host or not 0 < port < 65536:
            raise BiasEngineError(
                f"--cluster needs an address with a host and a port, not `{self.address}`", hint
            )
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
                raise BiasEngineError(
                    f"the worker {worker} {has}", f"Install biasengine {own} on every worker."
                )
        return sorted(releases)

    def submit(self, method: Callable[[Any, Any], Any], item: Any, **where: Any) -> Any:
        with self._plain_errors():
            # As bytes, since Dask would look through tuples for its own keys and tasks.
            sealed = pickle.dumps((method, item), pickle.HIGHEST_PROTOCOL)
            return self._client.submit(_serve, self._name, sealed, pure=False, **where)

    def wait(self, future: Any) -> Reply:
        with self._plain_errors():
            while True:
                try:
                    answer: Reply = future.result(_POLL_SECONDS)
                except TimeoutError:
                    self._await_a_worker()
                else:
                    return answer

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

    def _withdraw(self) -> None:
        with contextlib.suppress(Exception):  # with the scheduler gone, nothing is left to tidy
            if self._client.status == "running":
                self._client.unregister_worker_plugin(self._name)

    def close(self) -> None:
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
