"""Reproduce results from Sutton and Barto, and from Russell and Norvig, and draw them: docs/textbook.png."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import brain
from sandbox_game.lab.rules import CLIFF, DYNA_MAZE, MOVES, Walk


def episodes(npc, walk, count):
    """The return and the length of each episode."""
    results = []
    for _ in range(count):
        state, reward, ended, total, length = walk.reset()[0], 0.0, False, 0.0, 0
        while not ended:
            state, reward, ended, *_ = walk.step(npc.tick(state, reward))
            total, length = total + reward, length + 1
        npc.end(reward)
        results.append((total, length))
    return results


def agent(gamma, seed, **options):
    return brain.OnlineController(brain.QTable(list(MOVES), gamma=gamma, seed=seed), **options)


def cliff(rule, runs):
    """The mean return in each of 500 episodes, while exploring."""
    results = [episodes(agent(1, run, alpha=0.5, rule=rule), Walk(CLIFF), 500) for run in range(runs)]
    return np.mean(results, axis=0)[:, 0]


def dyna_maze(planning, runs):
    """The mean steps in each of 50 episodes."""
    results = [episodes(agent(0.95, run, alpha=0.1, planning=planning), Walk(DYNA_MAZE), 50) for run in range(runs)]
    return np.mean(results, axis=0)[:, 1]


def blocking_maze(planning, runs, steps=3000, **options):
    """The mean number of goals reached so far. At step 1,000 the gap in the wall moves from right to left."""
    before = replace(DYNA_MAZE, rows=("........G", *["." * 9] * 2, "########.", "." * 9, "...S....."))
    after = before.painted((3, 8), "#").painted((3, 0), ".")
    goals = np.zeros((runs, steps))
    for run in range(runs):
        npc, walk, reward = agent(0.95, run, alpha=1.0, planning=planning, **options), Walk(before), 0.0
        for step in range(steps):
            if step == 1000 and not walk.repaint(after):
                npc.interrupt(walk.spot)
                walk.reset()
            _, reward, goals[run, step], *_ = walk.step(npc.tick(walk.spot, reward))
            if goals[run, step]:
                npc.end(reward)
                walk.reset()
    return goals.cumsum(axis=1).mean(axis=0)


def four_by_three():
    """The utility of each (x, y) in Russell and Norvig's world: -0.04 a step, slips of 0.1 to each side."""
    spots = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]
    exits = {(4, 3): 1.0, (4, 2): -1.0}

    def outcomes(x, y, dx, dy):
        if (x, y) in exits:
            return [(1.0, None, exits[x, y], True)]
        targets = [(0.8, (x + dx, y + dy)), (0.1, (x + dy, y + dx)), (0.1, (x - dy, y - dx))]
        return [(chance, spot if spot in spots else (x, y), -0.04, False) for chance, spot in targets]

    rules = {spot: {move: outcomes(*spot, *step) for move, step in MOVES.items()} for spot in spots}
    policy = brain.solve(rules, gamma=1)
    return {spot: policy.values(spot).max() for spot in spots}


def main():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 7), layout="constrained")
    first, second, third, fourth = figure.subplots(2, 2).flat
    for rule in "q", "sarsa":
        returns = cliff(rule, 100)
        first.plot(returns, label=rule)
        print(f"cliff, {rule}: {returns[100:].mean():.1f} per episode after the 100th")
    first.set(title="The cliff", xlabel="episode", ylabel="return", ylim=(-100, 0))
    for planning in 0, 5, 50:
        steps = dyna_maze(planning, 30)
        second.plot(range(2, 51), steps[1:], label=f"planning={planning}")
        print(f"Dyna maze, planning={planning}: under 25 steps in episode {np.argmax(steps < 25) + 1}")
    second.set(title="The Dyna maze", xlabel="episode", ylabel="steps")
    for planning in 0, 50:
        goals = blocking_maze(planning, 30)
        third.plot(goals, label=f"planning={planning}")
        print(f"blocking maze, planning={planning}: {goals[999]:.0f} goals by step 1,000, {goals[-1]:.0f} by 3,000")
    third.axvline(1000, color="grey", linestyle=":")
    third.set(title="The blocking maze", xlabel="step", ylabel="goals reached")
    grid = np.full((3, 4), np.nan)
    for (x, y), utility in four_by_three().items():
        grid[3 - y, x - 1] = utility
        fourth.text(x - 1, 3 - y, f"{utility:.3f}", ha="center", va="center")
    fourth.imshow(grid, cmap="RdYlGn", vmin=-1.5, vmax=1.5)
    fourth.set(title="The 4x3 world", xticks=[], yticks=[])
    for axes in first, second, third:
        axes.legend()
    figure.savefig(Path(__file__).parents[2] / "docs" / "textbook.png", dpi=80)


if __name__ == "__main__":
    main()
