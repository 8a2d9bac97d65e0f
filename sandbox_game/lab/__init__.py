"""Lab: paint a grid world and watch Q-learning and SARSA learn it."""
