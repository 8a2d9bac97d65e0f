"""Random calls, right and wrong, on two controllers beside the rules written out as simply as possible."""

import math
from collections import defaultdict
from dataclasses import dataclass

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import brain

NPC, STATE, REWARD = st.integers(0, 1), st.sampled_from([0, 1, "cave", (2, None)]), st.integers(-5, 5)
LEGAL = st.sets(st.sampled_from("abc"), min_size=1).map(sorted)
INTERVAL = 0.25


@dataclass
class Life:
    state: object = None
    action: str | None = None
    earned: float = 0
    elapsed: float | None = None
    waited: float = 0
    frame: float | None = None


class Rules(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.policy = brain.QTable(list("abc"), gamma=0.5, interval=INTERVAL, seed=0)
        self.npcs = [brain.OnlineController(self.policy, epsilon=0) for _ in range(2)]
        self.q, self.lives = defaultdict(float), [Life(), Life()]

    def learn(self, life, state, legal):
        if life.action:
            discount = 0.5 ** (1 if life.elapsed is None else life.elapsed / INTERVAL)
            future = max((self.q[state, action] for action in legal), default=0)
            cell = life.state, life.action
            self.q[cell] += 0.3 * (life.earned + discount * future - self.q[cell])

    @rule(
        npc=NPC,
        state=STATE,
        reward=REWARD,
        legal=LEGAL,
        dt=st.sampled_from([None, 0, 0.125, 0.1875, 1]),
        force=st.booleans(),
        decide=st.booleans(),
    )
    def tick(self, npc, state, reward, legal, dt, force, decide):
        force, life = legal[-1] if force else None, self.lives[npc]
        action = self.npcs[npc].tick(state, reward, dt=dt, legal=legal, force=force, decide=decide)
        life.earned += reward
        life.elapsed = None if dt is None else (life.elapsed or 0) + dt
        life.waited, life.frame = life.waited + (dt or 0), dt
        early = dt is None or decide or life.action not in legal or force not in (None, life.action)
        assert self.npcs[npc].decided == (early or life.waited >= INTERVAL)
        if not self.npcs[npc].decided:
            assert action == life.action
            return
        if (life.elapsed, life.earned, life.state) != (0, 0, state):  # or it is a pause
            self.learn(life, state, legal)
        best = max(self.q[state, each] for each in legal)
        assert action == force or (not force and action in legal and self.q[state, action] == pytest.approx(best))
        self.lives[npc] = Life(state, action, 0, None if dt is None else 0, 0 if early else life.waited % INTERVAL, dt)

    @rule(npc=NPC, reward=REWARD)
    def reward(self, npc, reward):
        self.npcs[npc].reward(reward)
        self.lives[npc].earned += reward

    @rule(npc=NPC, state=STATE, reward=REWARD, legal=LEGAL | st.just([]))
    def finish(self, npc, state, reward, legal):
        self.npcs[npc].interrupt(state, reward, legal=legal) if legal else self.npcs[npc].end(reward)
        self.lives[npc].earned += reward
        if self.lives[npc].elapsed is not None:
            self.lives[npc].elapsed += self.lives[npc].frame
        if legal and self.lives[npc].elapsed == 0:
            self.lives[npc].elapsed = INTERVAL
            if self.lives[npc].state == state and not self.lives[npc].earned:
                self.lives[npc].action = None
        self.learn(self.lives[npc], state, legal)
        self.lives[npc] = Life()

    @rule(
        npc=NPC,
        wrong=st.sampled_from([{"state": math.nan}, {"reward": math.inf}, {"legal": []}, {"dt": -1}, {"force": "z"}]),
    )
    def wrong_call(self, npc, wrong):
        with pytest.raises(ValueError):
            self.npcs[npc].tick(**{"state": "new", "reward": 1, "dt": 0.125, "decide": True} | wrong)

    @invariant()
    def values_agree(self):
        assert "new" not in self.policy
        for state in self.policy.states():
            assert self.policy.values(state) == pytest.approx([self.q[state, action] for action in "abc"])


TestRules = Rules.TestCase
TestRules.settings = settings(max_examples=40)
