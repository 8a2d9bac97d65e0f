"""A headless top-down duel at 30 frames a second: one learning enemy against a scripted player.

Observation (8 floats, in the enemy's frame, x pointing at the player): distance, the player's radial and
sideways speed, gun heat, own health, distance to the nearest wall, and the nearest incoming bullet's time
to pass (1 if none) and signed miss distance.
Action: (move, aim, fire). move indexes MOVES; aim is radians off the line to the player; fire is 0 or 1.
Reward: +1 for a hit, -1 for being hit, -0.05 a shot. A round ends at 5 hits, or is truncated at 20 seconds.
info["hits"] lists the frames on which the shots that just landed were fired, for late credit.
"""

import cmath
import random

import brain

DT, SIZE, SPEED, BULLET, RADIUS, RELOAD, HEALTH, MAX_AIM = 1 / 30, 600, 140, 400, 16, 0.4, 5, 0.5
MOVES = {"stay": 0, "approach": 1, "retreat": -1, "left": 1j, "right": -1j}
NAMES = ["distance", "radial", "sideways", "heat", "health", "wall", "bullet_time", "bullet_miss"]
_STEPS = list(MOVES.values())
ACTIONS = {"move": len(MOVES), "aim": brain.Range(-MAX_AIM, MAX_AIM), "fire": 2}
FEATURES = dict.fromkeys(NAMES, float)


def _inside(p):
    return complex(min(max(p.real, 0), SIZE), min(max(p.imag, 0), SIZE))


def script(obs, lead=1.0):
    """A hand-written enemy: dodge, keep range, and lead the target by `lead` (0 aims straight at it)."""
    distance, _, sideways, _, _, _, time, miss = obs
    if time < 0.5 and abs(miss) < 1.5 * RADIUS:
        move = 4 if miss > 0 else 3
    else:
        move = 1 if distance > 220 else 2 if distance < 140 else 0
    return move, lead * sideways / BULLET, int(distance < 350)


class Duel:
    def __init__(self, player_spread=0.15, player_reload=0.6, player_turns=0.4):
        """The player circles, turns round `player_turns` times a second, and leads its shots with some error."""
        self.spread, self.reload, self.turns = player_spread, player_reload, player_turns
        self.rng, self.frame = random.Random(), 0

    def _line(self):
        gap = self.player - self.me
        return gap / abs(gap) if gap else 1 + 0j

    def _observe(self):
        line, me = self._line(), self.me
        velocity, time, miss = self.player_velocity / line, 1.0, 0.0
        for at, v in self.theirs:
            t = ((me - at) / v).real
            if 0 < t < time:
                time, miss = t, min(max(((at + v * t - me) / line).imag, -100), 100)
        wall = min(me.real, me.imag, SIZE - me.real, SIZE - me.imag)
        return (abs(self.player - me), velocity.real, velocity.imag, self.heat, float(self.health), wall, time, miss)

    def reset(self, seed):
        self.rng.seed(seed)
        out = cmath.rect(150, self.rng.uniform(0, 6.283))
        self.me, self.player = complex(300, 300) + out, complex(300, 300) - out
        self.health = self.player_health = HEALTH
        self.heat, self.player_heat, self.player_velocity = 0.0, self.reload, 0j
        self.side, self.mine, self.theirs, self.age = self.rng.choice((1j, -1j)), [], [], 0
        return self._observe()

    def step(self, action):
        move, aim, fire = action
        line, rng, reward = self._line(), self.rng, 0.0
        before, self.me = self.me, _inside(self.me + _STEPS[move] * line * SPEED * DT)
        self.heat, self.player_heat = max(self.heat - DT, 0.0), self.player_heat - DT
        fired = bool(fire) and self.heat < 1e-9
        if fired:
            aim = min(max(float(aim), -MAX_AIM), MAX_AIM)
            self.mine.append([self.me, line * cmath.rect(BULLET, aim), self.frame])
            self.heat, reward = RELOAD, -0.05
        if rng.random() < self.turns * DT:
            self.side = -self.side
        want = line * (self.side + min(max((200 - abs(self.player - self.me)) / 100, -1), 1))
        target = self.player + want / abs(want) * SPEED * DT
        if _inside(target) != target:
            self.side = -self.side
        self.player_velocity, self.player = (_inside(target) - self.player) / DT, _inside(target)
        if self.player_heat <= 0:
            ahead = self.me - self.player + (self.me - before) / DT * abs(self.me - self.player) / BULLET
            self.theirs.append([self.player, cmath.rect(BULLET, cmath.phase(ahead) + rng.gauss(0, self.spread))])
            self.player_heat = self.reload
        hits, taken = self._fly(self.mine, self.player), self._fly(self.theirs, self.me)
        self.player_health, self.health = self.player_health - len(hits), self.health - len(taken)
        self.frame, self.age = self.frame + 1, self.age + 1
        over = min(self.health, self.player_health) <= 0
        info = {
            "fired": fired,
            "hits": [b[2] for b in hits],
            "taken": len(taken),
            "won": self.player_health <= 0 < self.health,
        }
        return self._observe(), reward + len(hits) - len(taken), over, not over and self.age >= 600, info

    @staticmethod
    def _fly(bullets, target):
        for bullet in bullets:
            bullet[0] += bullet[1] * DT
        hits = [b for b in bullets if abs(b[0] - target) < RADIUS]
        bullets[:] = [b for b in bullets if b not in hits and _inside(b[0]) == b[0]]
        return hits


def poor_script(obs):
    return script(obs, lead=0)


def play(npc, seed, script=None):
    """One game minute of rounds, the last of them cut short. A hit is paid when it lands."""
    game, seeds, total = Duel(), random.Random(seed), 0.0
    obs = game.reset(seeds.random())
    for _ in range(round(60 / DT)):
        obs, reward, over, cut, _ = game.step(npc.tick(obs, dt=DT, suggest=script and script(obs)))
        npc.reward(reward)
        total += reward
        if over or cut:
            npc.end() if over else npc.interrupt(obs)
            obs = game.reset(seeds.random())
    npc.interrupt(obs)
    return total
