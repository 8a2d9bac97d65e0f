"""A card duel of about twenty turns a side, paid only at its end: build up income, then spend it on blows."""

import random

import brain

#        cost, damage, healing, income
CARDS = {"jab": (1, 1, 0, 0), "blow": (4, 6, 0, 0), "smash": (8, 14, 0, 0), "salve": (3, 0, 4, 0), "mine": (3, 0, 0, 1)}
HEALTH, HAND, TURNS = 60, 4, 40
ACTIONS = brain.OneOf(dict.fromkeys(["cost", "damage", "healing", "income"], float))
FEATURES = dict.fromkeys(["health", "gold", "income", "their health", "their gold", "their income"], float)


class Player:
    def __init__(self, rng):
        self.rng, self.health, self.gold, self.income = rng, HEALTH, 0, 1
        self.hand = rng.choices(list(CARDS), k=HAND)

    def choices(self):
        return {"wait": (0, 0, 0, 0)} | {card: CARDS[card] for card in self.hand if CARDS[card][0] <= self.gold}

    def senses(self, other):
        return self.health, self.gold, self.income, other.health, other.gold, other.income

    def take_turn(self, card, other):
        """The card played is replaced; on waiting, the oldest is."""
        cost, damage, healing, income = self.choices()[card]
        self.hand.remove(self.hand[0] if card == "wait" else card)
        self.hand.append(self.rng.choice(list(CARDS)))
        self.health, self.income, other.health = self.health + healing, self.income + income, other.health - damage
        self.gold += self.income - cost


def script(player):
    """Saves up for mines until it earns 4 a turn, and then plays its hardest card."""
    choices = player.choices()
    if player.income < 4:
        return "mine" if "mine" in choices else "wait"
    return max(choices, key=lambda card: choices[card][1])


def poor_script(player):
    """Never builds."""
    choices = player.choices()
    return max(choices, key=lambda card: choices[card][1])


def play(npc, seed, script=None, rival=script):
    rng = random.Random(seed)
    mine, theirs = Player(rng), Player(rng)
    for turn in range(seed % 2, 2 * TURNS):
        if turn % 2:
            theirs.take_turn(rival(theirs), mine)
        else:
            card = npc.tick(mine.senses(theirs), legal=mine.choices(), suggest=script and script(mine))
            mine.take_turn(card, theirs)
        if min(mine.health, theirs.health) <= 0:
            break
    won = mine.health > theirs.health
    npc.end(1 if won else -1)
    return won
