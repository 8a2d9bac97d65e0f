"""Every module's `backward` against finite differences."""

from itertools import pairwise

import numpy as np
import pytest

from brain import DQN, ActorCritic, Grid, Many, OneOf, Range
from brain.neural import actor, targets
from brain.neural.layers import product
from brain.neural.senses.block import Prepared

THING = {"x": float, "kind": ["a", "b"]}


def numeric_gradient(loss, numbers, places=None, nudge=1e-6):
    gradient = np.zeros(numbers.shape)
    for at in np.ndindex(numbers.shape) if places is None else places:
        numbers[at] += nudge
        above = loss()
        numbers[at] -= 2 * nudge
        gradient[at] = (above - loss()) / (2 * nudge)
        numbers[at] += nudge
    return gradient


def things(rng):
    return [{"x": rng.normal(), "kind": "ab"[rng.integers(2)]} for _ in range(rng.integers(4))]


CASES = {
    "plain": (lambda: DQN({"move": 3, "fire": bool}, 3, hidden=(5, 4)), lambda rng: rng.normal(size=3)),
    "no hidden layer": (lambda: DQN(2, 3, hidden=()), lambda rng: rng.normal(size=3)),
    "grid": (lambda: DQN(2, {"map": Grid((3, 4, 2))}, hidden=(5,)), lambda rng: [rng.normal(size=(3, 4, 2))]),
    "pooled grid": (lambda: DQN(2, {"map": Grid((13, 15))}, hidden=(5,)), lambda rng: [rng.normal(size=(13, 15))]),
    "many, with history": (
        lambda: DQN(2, {"foes": Many(THING), "x": float}, hidden=(5,), history=2),
        lambda rng: [things(rng), rng.normal()],
    ),
    "one of": (lambda: DQN({"target": OneOf(THING), "fire": bool}, 2, hidden=(5,)), lambda rng: rng.normal(size=2)),
    "bumps": (lambda: ActorCritic({"aim": Range(0, 1), "fire": bool}, 2, hidden=(6,)), lambda rng: rng.normal(size=2)),
}


@pytest.mark.parametrize("case", CASES)
def test_a_networks_gradient(case):
    rng, (make, sense) = np.random.default_rng(0), CASES[case]
    policy = make()
    network, actions, layout = policy.model.critics[0].online, policy.core.actions, policy.model.layout
    network.allocate(rng.normal(0, 0.4, network.size), np.zeros(network.size))
    offers = [{"target": dict(enumerate([*things(rng), {"x": 1, "kind": "a"}]))} for _ in range(4)]
    terms = [actions.terms(offer) if actions.offered else actions.free for offer in offers]
    inputs = layout.inputs([policy._observe(sense(rng), own) for own in terms])
    for prepared in inputs.senses, *[offer.inputs for offer in inputs.offers]:
        prepared[:] = [Prepared(each.rows.astype(float), each.extra) for each in prepared]
    continuous = rng.uniform(-1, 1, (4, 1)) if layout.heads.continuous else None
    pull = rng.normal(size=(4, inputs.starts[-1]))

    def loss():
        return (network.forward(inputs, continuous) * pull).sum()

    loss()
    at_action = network.backward(pull.copy(), inputs)
    firsts = np.cumsum([0, *[each.size for each in network.parameters]])
    places = np.concatenate([rng.integers(a, b, 12) for a, b in pairwise(firsts)]).tolist()
    assert network.gradient[places] == pytest.approx(numeric_gradient(loss, network.flat, places)[places], abs=1e-4)
    if continuous is not None:
        assert at_action == pytest.approx(numeric_gradient(loss, continuous), abs=1e-4)


def test_sacs_gradient():
    outputs, noise, rise = np.split(np.random.default_rng(0).normal(0, 0.5, (5, 8)), [4, 6], axis=1)

    def loss():
        action, density, _ = actor.squashed_sample(outputs, noise)
        return 0.3 * density.sum() - (rise * action).sum()

    action, _, spreads = actor.squashed_sample(outputs, noise)
    gradient = actor.sac_gradient(action, spreads, noise, rise, 0.3)
    assert gradient == pytest.approx(numeric_gradient(loss, outputs), abs=1e-3)


def test_imitations_gradient():
    outputs, chosen = np.random.default_rng(0).normal(size=(1, 6)), np.array([[2, 0]])

    def loss():
        return sum(np.log(np.exp(head).sum()) - head[at] for head, at in ((outputs[0, 1:4], 2), (outputs[0, 4:], 0)))

    gradient = targets.imitation_gradient(outputs, [1, 4, 6], chosen, None)
    assert gradient == pytest.approx(numeric_gradient(loss, outputs), abs=1e-6)


@pytest.mark.parametrize("rows, inner", [(150, 150), (40, 600)])
def test_a_large_product_is_the_same_in_pieces(rows, inner):
    rng = np.random.default_rng(0)
    left, right = rng.normal(size=(rows, inner)), rng.normal(size=(inner, 150))
    assert product(left, right) == pytest.approx(left @ right)
