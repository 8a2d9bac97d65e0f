"""How well default settings pretrain on Gymnasium's toy tasks, and how many real steps planning saves."""

import gymnasium
import numpy as np

import brain

BUDGETS = {"Taxi-v4": 300_000, "CliffWalking-v1": 50_000, "FrozenLake-v1": 200_000}


class Unmasked(gymnasium.Wrapper):
    """Taxi says which actions are useless. This hides that, as most studies of it do."""

    def reset(self, **options):
        return self.env.reset(**options)[0], {}

    def step(self, action):
        return *self.env.step(action)[:4], {}


class Judge:
    """A policy's exact mean return, from the environment's own transition table."""

    def __init__(self, name, masked=True):
        self.env = gymnasium.make(name) if masked else Unmasked(gymnasium.make(name))
        rules = self.env.unwrapped
        self.limit = self.env.spec.max_episode_steps or 200
        self.starts = rules.initial_state_distrib
        self.outcomes = np.zeros((len(rules.P), self.env.action_space.n, 3, 4))
        for state, choices in rules.P.items():
            for action, outcomes in choices.items():
                self.outcomes[state, action, : len(outcomes)] = outcomes
        self.masks = [
            rules.action_mask(state) if masked and hasattr(rules, "action_mask") else None for state in rules.P
        ]
        self.best = self(brain.solve(rules.P, gamma=0.99))

    def __call__(self, policy):
        chosen = [policy.best(state, mask) for state, mask in enumerate(self.masks)]
        chance, next_state, reward, ended = self.outcomes[np.arange(len(chosen)), chosen].T
        value, next_state = np.zeros(len(chosen)), next_state.astype(int)
        for _ in range(self.limit):
            value = (chance * (reward + (1 - ended) * value[next_state])).sum(axis=0)
        return float(self.starts @ value)


def pretrained(judge, seed, steps):
    policy = brain.QTable.for_env(judge.env, seed=seed)
    brain.train(brain.OfflineController(policy), judge.env, steps=steps, seed=seed)
    return judge(policy)


def steps_needed(judge, seed, **options):
    """Real steps until best play is within 5% of optimal, checked every 2% of the steps so far."""
    env, policy = judge.env, brain.QTable.for_env(judge.env, seed=seed)
    npc, (state, info), reward, check = (brain.OfflineController(policy, **options), env.reset(seed=seed), 0, 50)
    for step in range(1, 1_000_000):
        state, reward, ended, cut, info = env.step(npc.tick(state, reward, legal=info.get("action_mask")))
        if ended or cut:
            npc.end(reward) if ended else npc.interrupt(state, reward, legal=info.get("action_mask"))
            state, info = env.reset()
        if step >= check:
            check = step * 1.02 + 10
            if judge(policy) >= judge.best - 0.05 * abs(judge.best):
                break
    return step


def main():
    for name, masked in [("Taxi-v4", False), *((name, True) for name in BUDGETS)]:
        judge, steps = Judge(name, masked), BUDGETS[name]
        scores = ", ".join(f"{pretrained(judge, seed, steps):.3f}" for seed in range(5))
        plain, planned = (np.median([steps_needed(judge, seed, planning=n) for seed in range(15)]) for n in (0, 20))
        print(f"{name}{'' if masked else ' without masks'}: best {judge.best:.3f}; after {steps:,} steps {scores}")
        print(f"  median steps to 5%: {plain:,.0f} plain, {planned:,.0f} with planning=20, {plain / planned:.1f}x")


if __name__ == "__main__":
    main()
