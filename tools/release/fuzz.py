"""Fuzz the policy loader or the table importer: `python -m tools.release.fuzz {policy,table} -max_total_time=60`.

Needs atheris. Any error but the documented one, a crash, or an allocation over 256 MB is a finding.
"""

import contextlib
import io
import sys
import tempfile
import warnings
import zlib
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["brain"]):
    import brain
    from brain import import_table
    from brain.files import envelope

TABLES = [b"title\nstate;a;b\nx;1,5;2\n", b"s,a,q\n1,2,3\n", b"{\"(1, 'a')\": [1, 2]}", b'{"s": {"a": 1}}', b"[[1, 2]]"]


def policy(body):
    """The checksum is made right, or no mutation would get past it."""
    try:
        loaded = brain.from_bytes(envelope.HEADER.pack(envelope.MAGIC, 2, zlib.crc32(body), len(body)) + body)
    except brain.PolicyFileError:
        return
    brain.from_bytes(loaded.to_bytes())
    if isinstance(loaded, brain.QTable):
        npc, states = brain.OnlineController(loaded, planning=5), loaded.states()[:5] * 2
    else:
        features = loaded.core.features.each
        npc, states = brain.OnlineController(loaded), [[feature.members[0] for feature in features]] * 3
    for state in states:
        with contextlib.suppress(ValueError):  # a bin's middle may be too large for a network
            npc.tick(state, 1)
        assert npc.decision() is None or not np.isnan(list(npc.decision().values.values())).any()
    loaded.to_bytes()


def table(data):
    (scratch / "table").write_bytes(data)
    with contextlib.suppress(ValueError):
        assert np.isfinite(import_table(scratch / "table").arrays()[0]).all()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        scratch, target, array = Path(folder), {"policy": policy, "table": table}[sys.argv[1]], io.BytesIO()
        kept = sorted((Path(__file__).parents[2] / "tests/files").glob("format-*/*.brain"))
        np.save(array, np.ones((2, 2)))
        brain.export_table(brain.load(kept[0].with_name("features.brain")), scratch / "export.json")
        tables = [*TABLES, array.getvalue(), (scratch / "export.json").read_bytes()]
        (scratch / "corpus").mkdir()
        for number, seed in enumerate(
            tables if target is table else [p.read_bytes()[envelope.HEADER.size :] for p in kept]
        ):
            (scratch / "corpus" / str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], str(scratch / "corpus"), "-malloc_limit_mb=256", *sys.argv[2:]], target)
        atheris.Fuzz()
