"""What each tuned rule of the networks is worth: `python -m tools.benchmarks.ablations [RULE ...]`.

Each is switched off in turn, on the tuning games or on the case that it is there for. Figures are means of four seeds.
"""

import runpy
import sys
from contextlib import ExitStack
from functools import cache, partial
from itertools import count
from math import inf
from pathlib import Path
from unittest.mock import patch

import numpy as np

import brain
from brain.neural.settings import Settings
from tools.benchmarks import hard_cases, suite
from tools.benchmarks.games import GAMES
from tools.tasks import minatar_games

SEEDS = range(4)


def live(names, seed):
    """The mean share of the way from random play to the script."""
    scores = [(suite.learned(name, seed), *suite.baselines(name)) for name in names]
    return np.mean([(score - random) / (script - random) for score, random, script in scores])


def pretrained(blank, play, steps, seed):
    policy = blank(seed=seed)
    brain.train(brain.OfflineController(policy), play, steps=steps, seed=seed, workers=1)
    return brain.evaluate(policy, play, episodes=50, seed=1).mean


def kept_up(seed):
    """A pretrained platformer's score after five more minutes of live learning."""
    game = GAMES["platformer"]
    npc, levels = brain.OnlineController(policy := game.blank(seed=seed)), count()
    brain.train(brain.OfflineController(policy), game.play, steps=60_000, seed=seed, workers=1)
    while policy.decisions < 63_000:
        game.play(npc, next(levels))
    return game.score(policy)


def beside_a_poor_script(seed):
    game = GAMES["duel"]
    npc = brain.OnlineController(game.blank(seed=seed))
    return np.mean([game.play(npc, 100 * seed + minute, game.poor_script) for minute in range(20)][10:])


BREAKOUT = partial(minatar_games.blank, "breakout", True), partial(minatar_games.play, "breakout")
FREEWAY = partial(minatar_games.blank, "freeway", True), partial(minatar_games.play, "freeway")
RUNNER = runpy.run_path(str(Path(__file__).parents[2] / "examples/runner.py"))
RACING = partial(brain.DQN, RUNNER["ACTIONS"], RUNNER["FEATURES"], interval=0.1), RUNNER["play"]
MEASURES = {
    "DQN games": partial(live, ["duel", "CartPole", "MountainCar"]),
    "ActorCritic games": partial(live, ["smooth duel", "Pendulum"]),
    "decisions to follow a flip": partial(hard_cases.flip, age=6000),
    "right round the clock": partial(hard_cases.cycle, size=600, seconds=300),
    "a late 1, as learned": partial(hard_cases.late, size=300, seconds=20),
    "right on a grown sense": hard_cases.grown,
    "won by close choices, worst of four": lambda seed: min(map(hard_cases.close_choices, range(seed, 16, 4))),
    "reward beside a poor script": beside_a_poor_script,
    "right about a near thing": hard_cases.near,
    "a pretrained platformer, after live play": kept_up,
    "MountainCar, pretrained": partial(pretrained, GAMES["MountainCar"].blank, GAMES["MountainCar"].play, 60_000),
    "the runner example, pretrained": partial(pretrained, *RACING, 50_000),
    "Freeway, pretrained": partial(pretrained, *FREEWAY, 870_000),
    "Breakout, pretrained": partial(pretrained, *BREAKOUT, 300_000),
}
# By name: the measure, and what to replace in `brain.neural`.
RULES = {
    "normalised layers": ("DQN games", {"settings.usual_activations": lambda layers: [["relu"]] * layers}),
    "decay by noise": ("DQN games", {"learner.DECAY_PER_MISFIT": 0.0}),
    "a limit on that decay": ("right about a near thing", {"learner.MOST_DECAY": inf}),
    "normalised things": ("right about a near thing", {"senses.many.ACTIVATION": ("relu",)}),
    "gentle decay for scorers": ("won by close choices, worst of four", {"optimiser.MOST_SCORER_DECAY": inf}),
    "three-step returns": ("DQN games", {"dqn.Settings": lambda *given: Settings(*given[:4], 1, *given[5:])}),
    "falling rate": ("a pretrained platformer, after live play", {"schooling.LEAST_RATE": 1.0}),
    "suited gamma": ("DQN games", {"schooling.suited_gamma": lambda *_: 0.75}),
    "scales that follow": ("right on a grown sense", {"schooling.CLOSE": inf, "schooling.FAR": inf}),
    "change alarm": ("decisions to follow a flip", {"memory.ALARM": inf}),
    "archive": ("right round the clock", {"memory.ARCHIVE_SHARE": 10**9}),
    "waiting for late rewards": ("a late 1, as learned", {"memory.DELAY_FALLS": inf}),
    "replay off the script": ("reward beside a poor script", {"memory.LOOKS": 1}),
    "bumps": ("ActorCritic games", {"actor_critic.by_algorithm": lambda algorithm: {"algorithm": algorithm}}),
    "tuned temperature": ("ActorCritic games", {"actor.TEMPERATURE_RATE": 0.0}),
    "whims": ("MountainCar, pretrained", {"coach.LONGEST_WHIM": 1}),
    "growing gamma": ("the runner example, pretrained", {"schooling.part_way": lambda gamma, _: gamma}),
    "smaller steps in a long run": ("Freeway, pretrained", {"coach.LEAST_SHARE": 1.0}),
    "random spell": ("Breakout, pretrained", {"coach.RANDOM_SPELL": 1e-9}),
    "centred wide layers": ("Breakout, pretrained", {"optimiser.WIDE": inf}),
}


def measured(measure, rule, seed):
    with ExitStack() as stack:
        for name, replacement in (RULES[rule][1] if rule else {}).items():
            stack.enter_context(patch(f"brain.neural.{name}", replacement))
        return MEASURES[measure](seed)


@cache
def mean(measure, rule=None):
    return np.mean(suite.in_parallel(measured, [(measure, rule, seed) for seed in SEEDS]))


if __name__ == "__main__":
    print("| rule | measure | with | without |\n|---|---|---|---|")
    for rule in sys.argv[1:] or RULES:
        measure = RULES[rule][0]
        print(f"| {rule} | {measure} | {mean(measure):.3g} | {mean(measure, rule):.3g} |", flush=True)
