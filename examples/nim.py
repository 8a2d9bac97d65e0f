"""Nim in the terminal: take one to three stones, and whoever takes the last wins.

The rival learns between games and lives inside the game's own save file: `python examples/nim.py [SAVE]`.
"""

import base64
import json
import sys
from pathlib import Path

import brain

STONES = 13


def legal(stones):
    return [take for take in (1, 2, 3) if take <= stones]


def play(first, second):
    """Each side is a controller and a function that gives its move, or None to let it choose. Returns the winner."""
    stones, (mover, waiter) = STONES, (first, second)
    while True:
        controller, ask = mover
        stones -= controller.tick(stones, legal=legal(stones), force=ask(stones))
        if not stones:
            controller.end(1)
            waiter[0].end(-1)
            return mover
        mover, waiter = waiter, mover


def ask_player(stones):
    while (answer := input(f"{'o' * stones} ({stones}) You take: ").strip()) not in map(str, legal(stones)):
        print(f"Take one of {legal(stones)}.")
    return int(answer)


def main(path):
    save = json.loads(path.read_text()) if path.exists() else {"games": 0}
    policy = brain.from_bytes(base64.b64decode(save["rival"])) if save["games"] else brain.QTable([1, 2, 3], seed=0)
    rival = brain.OnlineController(policy, epsilon=0), lambda stones: None
    player = brain.OnlineController(policy), ask_player  # the rival learns from your moves too
    sparring = [(brain.OfflineController(policy, planning=5), lambda stones: None) for _ in range(2)]
    while True:
        print(f"\nGame {save['games'] + 1}. The rival moves first.")
        print("You win!" if play(rival, player) is player else "The rival wins.")
        for _ in range(30):
            play(*sparring)
        save = {"games": save["games"] + 1, "rival": base64.b64encode(policy.to_bytes()).decode()}
        path.write_text(json.dumps(save))


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else "nim-save.json"))
    except EOFError, KeyboardInterrupt:
        print("\nGoodbye.")
