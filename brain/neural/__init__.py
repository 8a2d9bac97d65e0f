"""A small neural network behind the same controllers, on NumPy alone."""
