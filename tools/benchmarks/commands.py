"""Time each `brain` command as a user runs it, on small and large inputs, with its peak memory."""

import os
import subprocess
import sys
import tempfile
import time

MAKE_INPUTS = """
import duckdb, numpy
for name, rows, states in ("small", 1_000, 50), ("large", 10_000_000, 5_000), ("spread", 2_000_000, 200_000):
    log = f'''select hash(i) % {states} as state, hash(i + 7e9::bigint) % 6 as action, round(random(), 4) as reward,
              (state * 7 + action) % {states} as next_state, i % 50 = 0 as done from range({rows}) t(i)'''
    for kind in ("csv", "jsonl", "parquet") if name == "large" else ("csv",):
        duckdb.sql(f"copy ({log}) to '{name}.{kind}'")
numpy.save("table.npy", numpy.random.default_rng(0).random((500, 400, 6)))
"""
LINES = [
    "--help",
    "train Taxi-v4 -o taxi.brain --steps 300000 --json",
    "evaluate taxi.brain Taxi-v4",
    *(f"tune Taxi-v4 --epsilon 0.1,0.2 --seeds 4 --steps 300000 --workers {count}" for count in (1, 2)),
    *(f"learn {log} -o log.brain" for log in ("small.csv", "large.csv", "large.jsonl", "large.parquet", "spread.csv")),
    "import table.npy -o big.brain",
    *(
        line
        for name in ("taxi", "big")
        for line in (
            *(f"export {name}.brain -o {name}.{kind}" for kind in ("csv", "json")),
            *(f"import {name}.{kind} -o copy.brain" for kind in ("csv", "json")),
            f"inspect {name}.brain",
            f"plot {name}.brain -o {name}.png",
        )
    ),
]


def main():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-c", MAKE_INPUTS], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        for line in LINES:
            start = time.perf_counter()
            child = subprocess.Popen(
                [sys.executable, "-m", "brain", *line.split()], cwd=folder, stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0, line
            print(f"brain {line:<72}{time.perf_counter() - start:6.2f} s {usage.ru_maxrss / 1024:6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
