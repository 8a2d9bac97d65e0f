"""Running jobs on a Dask cluster. One that cannot run them would wait for ever, so it is checked first."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from ...support.extras import needs

T = TypeVar("T")

_PATIENCE = 10  # seconds
PACKAGES = ["npc-brain", "python", "dask", "distributed", "numpy", "gymnasium"]


def run(job: Callable[..., T], arguments: Sequence[Sequence[object]], scheduler: str) -> list[T]:
    with needs("cluster"):
        from distributed import Client
    connect: Any = Client
    with connect(scheduler, timeout=_PATIENCE) as client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            raise ValueError(f"the scheduler at {scheduler} has no workers") from None
        versions = client.get_versions(packages=[name for name in PACKAGES if name != "python"])
        machines = {"the scheduler": versions["scheduler"]}
        machines |= {f"the worker at {address}": own for address, own in versions["workers"].items()}
        for name, own in machines.items():
            check_versions(name, own["packages"], versions["client"]["packages"])
        return list(client.gather(client.map(job, *zip(*arguments, strict=True), pure=False)))


def check_versions(machine: str, theirs: Mapping[str, str | None], ours: Mapping[str, str | None]) -> None:
    for package in PACKAGES:
        there, here = theirs.get(package), ours.get(package)
        places = 2 if package == "python" else None  # its patch releases pickle alike
        if here is not None and (there or "").split(".")[:places] != here.split(".")[:places]:
            found = f"lacks {package}" if there is None else f"has {package} {there}"
            raise ValueError(f"{machine} {found}, and this machine has {here}; install the same there")
