"""Training a neural policy on logged play."""

import numpy as np

from ..policy.books import WARY
from ..policy.transition import Experience
from ..spaces.actions import Action
from ..support.checks import whole
from .experience import Observation, Step
from .heads import Choice
from .layout import Layout
from .learner import Pace
from .schooling import Schooling
from .transcripts import read_transcript

_STEPS_PER_ROW, _FEWEST_STEPS, _MOST_STEPS = 3, 2000, 40_000
_CHECKED = 5000  # rows


def study(schooling: Schooling, experience: Experience, *, rewarded: bool) -> None:
    """The logged play is taken as a script, which the policy leaves only where the log shows better."""
    model, memory = schooling.model, schooling.memory
    steps = _steps(schooling, experience, rewarded)
    for step in steps:
        schooling.remember(step, -1)
    schooling.clock.owed = 0.0
    schooling.measure(young=True)
    for _ in range(min(_MOST_STEPS, max(_FEWEST_STEPS, _STEPS_PER_ROW * len(steps)))):
        rate = model.settings.learning_rate * schooling.slowing()
        schooling.learner.replay(Pace(schooling.batch, rate, model.settings.tau))
    model.noise = schooling.learner.fit / schooling.batch * model.rewards.unit**2
    if rewarded:
        _count_tries(schooling, memory.spread(_CHECKED), float(experience.count.sum()))
        model.core.ledger.leader = WARY  # a log has no stretches to compare; its own evidence must do


def _steps(schooling: Schooling, experience: Experience, rewarded: bool) -> list[Step]:
    """Each entry as often as it was logged or, if the memory cannot hold that, an even sample; shuffled."""
    layout, gamma = schooling.model.layout, schooling.model.core.gamma
    masks = [*experience.masks, layout.heads.actions.everything]  # the last is for -1
    read = [read_transcript(layout, state) for state in experience.states]

    def observation(state: int, mask: int) -> Observation:
        return Observation(read[state].pieces, masks[mask], read[state].offers)

    # A late reward is shared among the entries of its state and action.
    _, pair = np.unique(experience.state * len(experience.actions) + experience.action, return_inverse=True)
    late = np.bincount(pair, experience.reward * (experience.count == 0)) / np.maximum(
        np.bincount(pair, experience.count), 1
    )
    rewards = (experience.reward / np.maximum(experience.count, 1) + late[pair]) * rewarded

    ends = np.cumsum(experience.count)
    count = int(min(ends[-1], schooling.memory.capacity))
    entries = np.searchsorted(ends, (np.arange(count) + 0.5) * ends[-1] / count)
    steps = []
    for at in np.random.default_rng(0).permutation(entries).tolist():
        state = observation(experience.state[at], experience.legal[at])
        choice = _logged_choice(layout, experience.actions[experience.action[at]], state)
        after, suggested, discount = experience.next_state[at], experience.suggestion[at], experience.discount[at]
        suggestion = choice
        if rewarded and suggested >= 0:
            suggestion = _logged_choice(layout, experience.actions[suggested], state)
        reached = None if after < 0 else observation(after, experience.next_legal[at])
        intervals = float(np.log(discount) / np.log(gamma)) if discount and 0 < gamma < 1 else 1.0
        steps.append(Step(state, choice, float(rewards[at]), abs(intervals), reached, suggestion, True, 0.0, 0))
    return steps


def _logged_choice(layout: Layout, action: Action, state: Observation) -> Choice:
    """A log has the position of a choice on offer in place of its key."""
    actions = layout.heads.actions
    for place, offer in zip(actions.offered, state.offers, strict=True):
        whole(actions.split(action)[place], "the position of a logged choice on offer", 0, len(offer) - 1)
    return layout.heads.encode(action, tuple([tuple(range(len(offer))) for offer in state.offers]))


def _count_tries(schooling: Schooling, sample: list[Step], rows: float) -> None:
    """A logged choice is a try against the script as far as it is not what the script usually does there."""
    model, heads = schooling.model, schooling.model.heads
    assert model.imitator is not None
    tries = np.zeros(len(model.tries))
    for step, usual in zip(sample, model.imitator.choices([step.state for step in sample]), strict=True):
        for head, (own, theirs) in enumerate(zip(step.choice, usual, strict=True)):
            tries[heads.tally_of(head, own)] += abs(own - theirs) > 0.2
    model.tries = (tries * rows / len(sample)).round().astype(int).tolist()
