"""Rebuild policies/ from a fixed seed: `python -m tools.retrain [NAME ...]`."""

import sys
import time
from pathlib import Path

from sandbox_game.recipes import RECIPES

POLICIES = Path(__file__).parents[1] / "policies"

if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        recipe, start = RECIPES[name], time.perf_counter()
        policy = recipe.blank(0)
        recipe.pretrain(policy, recipe.steps, 0, sys.stderr.isatty())
        policy.save(POLICIES / f"{name}.brain", slim=True)
        print(f"{name}: {policy.decisions:,} decisions in {time.perf_counter() - start:.0f} s", flush=True)
