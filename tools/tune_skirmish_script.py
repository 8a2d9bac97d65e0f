"""Search for the weights of Skirmish's best script, so that the commander has a worthy baseline."""

from functools import partial

from sandbox_game.skirmish import training
from sandbox_game.skirmish.scripts import Tactician, simple_script
from tools.search import cross_entropy

FIRST = {
    "kill": 4, "heal": 0.7, "focus": 0.25, "harm": 0.3, "healer": 0.2, "soon": 0.05, "cover": 1, "threat": 0.15,
    "fatal": 1, "approach": 0.3, "standoff": 0.2, "together": 0.1, "urge": 0.5,
}  # fmt: skip


def wins(rival, numbers, generation, battles=70):
    return training.wins(Tactician(**numbers), Tactician(**rival), f"tuning {generation}", battles).mean


if __name__ == "__main__":
    rival = dict(FIRST)  # each generation plays the last one's mean
    starts = {name: (first, 0.7 * first) for name, first in FIRST.items()}
    for mean in cross_entropy(partial(wins, rival), starts, 7, 24, 6):
        rival.update(mean)
        simple = training.wins(Tactician(**mean), simple_script, "checking", 100).mean
        print(
            f"{wins(FIRST, mean, -1, 100):.2f} against the first, {simple:.2f} against the simple script",
            mean,
            flush=True,
        )
