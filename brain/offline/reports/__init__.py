"""What a policy has learned, in words and pictures."""
