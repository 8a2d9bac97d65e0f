"""Skirmish: turn-based squad tactics against a commander that learned by self-play."""
