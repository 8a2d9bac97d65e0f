"""Learning from play logs."""
