"""Pretraining: from an environment, a rival, known rules, logs or an old table."""
