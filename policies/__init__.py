"""The shipped policies, installed as `sandbox_game.policies`."""
