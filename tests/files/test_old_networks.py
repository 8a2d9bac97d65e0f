"""Networks that the last release of format 2 saved. `played.json` has what that release made of each."""

import json
from pathlib import Path

import pytest

import brain

KEPT = Path(__file__).parent / "format-2" / "networks"
PLAYED = json.loads((KEPT / "played.json").read_text())


def parts(action):
    return list(action) if isinstance(action, (tuple, list)) else [action]


@pytest.mark.parametrize("name", PLAYED)
def test_it_has_the_values_that_it_had_also_when_saved_again(name):
    played, opened = PLAYED[name], brain.load(KEPT / f"{name}.brain")
    for policy in opened, brain.from_bytes(opened.to_bytes()), brain.from_bytes(opened.to_bytes(slim=True)):
        for state, values, best in zip(played["states"], played["values"], played["best"], strict=True):
            assert policy.values(state) == pytest.approx(values, abs=1e-3)
            assert parts(policy.best(state)) == pytest.approx(parts(best), abs=1e-3)


@pytest.mark.parametrize("name", PLAYED)
def test_its_snapshots_go_on_and_a_late_reward_finds_its_step(name):
    played, policy = PLAYED[name], brain.load(KEPT / f"{name}.brain")
    npc, crowd, memory = brain.OnlineController(policy), brain.Crowd(policy, 0), policy.schooling.memory
    [shot] = npc.restore((KEPT / f"{name}.snapshot").read_bytes())
    assert parts(npc.decision().action) == pytest.approx(parts(played["action"]))
    step = memory.get(memory.added - 2)  # the shot was two decisions ago
    before = step.reward
    npc.reward(5, to=shot)
    assert step.reward == before + 5

    crowd.restore((KEPT / f"{name}.crowd").read_bytes())
    for state in played["states"]:
        npc.tick(state, 1, dt=0.2)
        crowd.tick([state, state], 1, dt=0.2)
    assert brain.from_bytes(policy.to_bytes()).decisions == policy.decisions
