"""`DQN` and `ActorCritic`: small neural networks on NumPy alone. A gradient step is in `learner`."""
