"""`QTable`. The update is in `q_learning`."""
