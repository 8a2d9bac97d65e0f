"""Checks, buffers and random numbers, which know nothing of learning."""
