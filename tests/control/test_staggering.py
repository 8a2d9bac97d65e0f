"""NPCs that decide on different frames go on doing so."""

import numpy as np
import pytest

from brain import Crowd, FrozenController, QTable

FRAME = 1 / 60


def busiest_frame(tick):
    """Of the second second. With 120 NPCs and twelve frames to an interval, an even spread is 10."""
    return max([tick() for _ in range(120)][60:])


@pytest.mark.parametrize("together", [False, True])
def test_an_alarm_for_everyone_does_not_end_it(together):
    policy = QTable(2, seed=0)
    npcs = Crowd(policy, 120) if together else [FrozenController(policy) for _ in range(120)]

    def tick(decide=False):
        if together:
            npcs.tick(np.zeros(120, int), dt=FRAME, decide=decide)
        else:
            for npc in npcs:
                npc.tick(0, dt=FRAME, decide=decide)
        return sum(npc.decided for npc in npcs)

    assert busiest_frame(tick) <= 20
    assert tick(decide=True) == 120
    assert busiest_frame(tick) <= 30


def test_controllers_that_were_dropped_in_mid_episode_do_not_end_it():
    policy = QTable(2, seed=0)
    for _ in range(50):
        FrozenController(policy).tick(0, dt=FRAME)
    npcs = [FrozenController(policy) for _ in range(120)]
    assert busiest_frame(lambda: sum(npc.tick(0, dt=FRAME) is not None and npc.decided for npc in npcs)) <= 20
