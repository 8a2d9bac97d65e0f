"""A JRPG battle, 2 to 6 units a side. A move is (ability, target slot or None)."""

import random
from dataclasses import dataclass

import brain

# fmt: off
#                    hp atk armor magic healing mana speed
SEEN = {"knight":   (46,  9, 4,  0,  0,  0, 3), "rogue":  (26, 14, 1,  0,  0,  0, 8),
        "mage":     (24,  5, 0,  8,  0,  9, 5), "cleric": (30,  6, 2,  0, 15,  8, 4),
        "archer":   (28, 11, 1,  0,  0,  0, 6)}
UNSEEN = {"ogre":   (64, 16, 0,  0,  0,  0, 1), "paladin": (42, 10, 5,  0, 10,  4, 2),
          "warlock": (32, 9, 1,  5,  0, 12, 7), "sage":   (20,  4, 0, 10, 18,  7, 9)}
# fmt: on
HEAL_COST, BLAST_COST, MAX_ROUNDS = 2, 3, 25
STATS = ["hp", "max_hp", "atk", "armor", "magic", "healing", "mana", "speed"]
UNIT = dict.fromkeys(STATS, float) | {"guarding": bool}
ACTIONS = brain.OneOf({"ability": ["attack", "heal", "blast", "guard"]} | UNIT)
FEATURES = dict.fromkeys(STATS, float) | {"allies": brain.Many(UNIT), "foes": brain.Many(UNIT)}


@dataclass(eq=False)
class Unit:
    side: int
    max_hp: int
    atk: int
    armor: int
    magic: int
    healing: int
    mana: int
    speed: float
    hp: int = 0
    guarding: bool = False


class Battle:
    """Both sides draw the same unit types (unless mirror=False), each unit's stats varied by 15%."""

    def __init__(self, seed=None, types=SEEN, sizes=(2, 4), mirror=True):
        self.rng = rng = random.Random(seed)

        def draw():
            return rng.choices(list(types.values()), k=rng.randint(*sizes))

        first = draw()
        self.teams = [
            [self._unit(side, stats) for stats in party]
            for side, party in enumerate((first, first if mirror else draw()))
        ]
        self.round, self.queue, self.over, self.winner = 0, [], False, None
        self._next()

    def _unit(self, side, stats):
        *body, mana, speed = stats

        def vary(stat):
            return stat * self.rng.uniform(0.85, 1.15)

        unit = Unit(side, *(round(vary(x)) for x in body), mana, vary(speed))
        unit.hp = unit.max_hp
        return unit

    def _next(self):
        self.queue = [u for u in self.queue if u.hp > 0]
        if not self.queue:
            self.round += 1
            self.over = self.round > MAX_ROUNDS  # a draw
            self.queue = sorted((u for t in self.teams for u in t if u.hp > 0), key=lambda u: -u.speed)
        self.actor = self.queue.pop(0)
        self.actor.guarding = False
        self.player = self.actor.side
        self.allies, self.foes = self.teams[self.player], self.teams[1 - self.player]

    def legal(self):
        me = self.actor
        moves = [("attack", i) for i, u in enumerate(self.foes) if u.hp > 0]
        if me.healing and me.mana >= HEAL_COST:
            moves += [("heal", i) for i, u in enumerate(self.allies) if u.hp > 0]
        if me.magic and me.mana >= BLAST_COST:
            moves.append(("blast", None))
        return [*moves, ("guard", None)]

    def damage(self, target):
        """What the actor's attack does to the target, before the dice."""
        return max(1, self.actor.atk - target.armor) * (0.5 if target.guarding else 1)

    def _hurt(self, unit, amount):
        unit.hp = max(0, unit.hp - max(1, round(amount * self.rng.uniform(0.85, 1.15))))

    def play(self, move):
        if move not in self.legal():
            raise ValueError(f"illegal move {move}")
        (ability, slot), me = move, self.actor
        if ability == "attack":
            self._hurt(self.foes[slot], self.damage(self.foes[slot]))
        elif ability == "heal":
            me.mana -= HEAL_COST
            ally = self.allies[slot]
            ally.hp = min(ally.max_hp, ally.hp + me.healing)
        elif ability == "blast":
            me.mana -= BLAST_COST
            for foe in self.foes:
                self._hurt(foe, me.magic * (0.5 if foe.guarding else 1))
        else:
            me.guarding, me.mana = True, me.mana + 1
        if any(u.hp > 0 for u in self.foes):
            self._next()
        else:
            self.over, self.winner = True, self.player


def script(game, threat=lambda unit: 1):
    """Heal the hurt, blast a crowd, otherwise focus the weakest."""
    moves = game.legal()

    def share(move):
        return game.allies[move[1]].hp / game.allies[move[1]].max_hp

    hurt = [m for m in moves if m[0] == "heal" and share(m) < 0.5]
    if hurt:
        return min(hurt, key=share)
    attacks = [m for m in moves if m[0] == "attack"]
    if ("blast", None) in moves and len(attacks) >= 2:
        return "blast", None
    return min(attacks, key=lambda m: game.foes[m[1]].hp / threat(game.foes[m[1]]))


def better_script(game):
    """The same, but weighs targets by harm removed per blow. It shows how much room there is above `script`."""
    crowd = sum(u.hp > 0 for u in game.allies)
    return script(
        game,
        lambda u: (
            game.damage(u) * max(u.atk - 2, u.magic * crowd * (u.mana >= BLAST_COST), u.healing * (u.mana >= HEAL_COST))
        ),
    )


def poor_script(game):
    """Attacks the healthiest foe, and nothing else."""
    return max([move for move in game.legal() if move[0] == "attack"], key=lambda move: game.foes[move[1]].hp)


def senses(game):
    """Each living unit's raw stats."""
    teams = {"allies": game.allies, "foes": game.foes}
    return vars(game.actor) | {name: [vars(unit) for unit in team if unit.hp > 0] for name, team in teams.items()}


def choices(game):
    """Each move is its ability and its target's raw stats; with no target, the actor's."""
    teams = {"attack": game.foes, "heal": game.allies}
    return {
        (ability, slot): {"ability": ability} | vars(game.actor if slot is None else teams[ability][slot])
        for ability, slot in game.legal()
    }


def play(npc, seed, script=None, rival=script, **parties):
    """One battle against `rival`, paid only at its end."""
    game = Battle(seed, **parties)
    while not game.over:
        if game.player == 0:
            game.play(npc.tick(senses(game), legal=choices(game), suggest=script and script(game)))
        else:
            game.play(rival(game))
    npc.end({0: 1, 1: -1, None: 0}[game.winner])
    return game.winner == 0
