"""A seeded game, which must take the same actions wherever it runs. It prints COMPILED and their checksum."""

import inspect
import random
import zlib

import brain

rng, actions = random.Random(0), []
for options in {}, {"rule": "sarsa", "traces": 0.8}, {"planning": 5}, {"careful": True}:
    npc = brain.OfflineController(brain.QTable(3, {"x": brain.Bins(0, 3, 3)}, seed=0), **options)
    for _ in range(6000):
        actions.append(npc.tick([x := 3 * rng.random()], dt=0.15))
        npc.reward(npc.decided and actions[-1] == int(x))
    assert [brain.from_bytes(npc.policy.to_bytes()).best([x]) for x in range(3)] == [0, 1, 2]
assert "legal" in inspect.signature(npc.tick).parameters and npc.tick.__doc__

# A network's products round differently from one machine to the next, so only its lesson is checked.
npc = brain.OnlineController(brain.DQN({"fire": bool}, 1, gamma=0, seed=0))
for _ in range(400):
    npc.reward(npc.tick([x := rng.random()]).fire == (x > 0.5))
assert [brain.from_bytes(npc.policy.to_bytes()).best([x]).fire for x in (0.1, 0.9)] == [False, True]
print(brain.COMPILED, zlib.crc32(bytes(actions)))
