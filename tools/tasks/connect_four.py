"""Connect Four. A move is described by the board after it, as its player sees it: 1 is theirs, and 2 the other's."""

import random

import numpy as np

import brain

ROWS, COLUMNS = 6, 7
ACTIONS = brain.OneOf({"board": brain.Grid((ROWS, COLUMNS), range(3))})
FEATURES = {}


class Board:
    def __init__(self):
        self.views = np.zeros((2, ROWS, COLUMNS), np.uint8)
        self.heights, self.bits, self.turn = [0] * COLUMNS, [0, 0], 0

    def legal(self):
        return [column for column in range(COLUMNS) if self.heights[column] < ROWS]

    def would_win(self, player, column):
        bits = self.bits[player] | 1 << (7 * column + self.heights[column])
        return any((pairs := bits & bits >> step) & pairs >> 2 * step for step in (1, 6, 7, 8))

    def choices(self):
        boards = {column: self.views[self.turn].copy() for column in self.legal()}
        for column, board in boards.items():
            board[self.heights[column], column] = 1
        return boards

    def drop(self, column):
        """Returns whether that won."""
        won, row = self.would_win(self.turn, column), self.heights[column]
        self.views[self.turn, row, column], self.views[1 - self.turn, row, column] = 1, 2
        self.bits[self.turn] |= 1 << (7 * column + row)
        self.heights[column] += 1
        self.turn = 1 - self.turn
        return won


def script(board, rng):
    """Wins, blocks, or else plays at random, the nearer the centre the likelier."""
    legal = board.legal()
    for player in board.turn, 1 - board.turn:
        for column in legal:
            if board.would_win(player, column):
                return column
    return rng.choices(legal, [(4 - abs(column - 3)) ** 2 for column in legal])[0]


def play_both(npcs, seed):
    board = Board()
    while board.legal():
        mover = board.turn
        if board.drop(npcs[mover].tick({}, legal=board.choices())):
            npcs[mover].end(1)
            npcs[1 - mover].end(-1)
            return
    for npc in npcs:
        npc.end(0)


def play(npc, seed):
    """Against the script, from either seat. Returns whether it won."""
    board, rng, seat = Board(), random.Random(seed), seed % 2
    while board.legal():
        mover = board.turn
        if board.drop(npc.tick({}, legal=board.choices()) if mover == seat else script(board, rng)):
            npc.end(1 if mover == seat else -1)
            return mover == seat
    npc.end(0)
    return False
