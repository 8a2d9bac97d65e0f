"""Learning and scoring in an environment."""
