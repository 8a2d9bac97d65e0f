"""`DQN` and `ActorCritic`: small neural networks on NumPy alone. What they learn towards is in `targets`."""
