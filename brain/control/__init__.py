"""One NPC's life, and many: the clock, rewards and episodes."""
