"""Hunt: collect gems in a maze while a pack that shares one policy hunts you."""
