"""Duel: fight an opponent that starts blank and learns your habits."""
