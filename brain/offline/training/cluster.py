"""Running jobs on a Dask cluster. One that cannot run them would wait for ever, so it is checked first."""

import asyncio
import os
import platform
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import Any

from ...support.extras import needs

_PATIENCE = 10  # seconds
_FAREWELL = 3  # seconds for workers to stop, which a dead one never will
PACKAGES = ["npc-brain", "python", "dask", "distributed", "numpy", "gymnasium"]


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    with needs("cluster"):
        from distributed import Client
    connect: Any = Client  # few of its methods have types
    with connect(scheduler, timeout=_PATIENCE, set_as_default=False) as client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise ValueError(f"the scheduler at {scheduler} has no workers") from None
        versions = client.get_versions(packages=[name for name in PACKAGES if name != "python"])
        machines = {"the scheduler": versions["scheduler"]}
        machines |= {f"the worker at {address}": own for address, own in versions["workers"].items()}
        for name, own in machines.items():
            check_versions(name, own["packages"], versions["client"]["packages"])
        yield client


def run[T](job: Callable[..., T], arguments: Sequence[Sequence[object]], scheduler: str) -> list[T]:
    with connected(scheduler) as client:
        return list(client.gather(client.map(job, *zip(*arguments, strict=True), pure=False)))


@contextmanager
def executors(scheduler: str, most: int | None) -> Iterator[list[Executor]]:
    """One for each of the cluster's processes, however many threads it has: a game may keep global state."""
    with connected(scheduler) as client:
        addresses = {process: address for address, process in client.run(_process).items()}
        yield [_Pinned(client, address) for address in sorted(addresses.values())[:most]]


def _process() -> tuple[str, int]:
    return platform.node(), os.getpid()


class _Pinned(Executor):
    """Calls go straight to one worker. A task for a worker that has died would wait for it for ever."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def submit[T](self, function: Callable[..., T], /, *arguments: object, **_: object) -> Future[T]:
        future: Future[T] = Future()

        def call() -> None:
            try:
                future.set_result(
                    self._client.run(_beside, function, *arguments, workers=[self._address])[self._address]
                )
            except Exception as error:
                future.set_exception(BrokenExecutor(error))

        threading.Thread(target=call, daemon=True).start()
        return future


async def _beside[T](function: Callable[..., T], *arguments: object) -> T:
    """Off the worker's event loop, which must go on answering its scheduler."""
    return await asyncio.to_thread(function, *arguments)


def finish(futures: Sequence[Future[None]]) -> None:
    wait(futures, _FAREWELL)


def check_versions(machine: str, theirs: Mapping[str, str | None], ours: Mapping[str, str | None]) -> None:
    for package in PACKAGES:
        there, here = theirs.get(package), ours.get(package)
        places = 2 if package == "python" else None  # its patch releases pickle alike
        if here is not None and (there or "").split(".")[:places] != here.split(".")[:places]:
            found = f"lacks {package}" if there is None else f"has {package} {there}"
            raise ValueError(f"{machine} {found}, and this machine has {here}; install the same there")
