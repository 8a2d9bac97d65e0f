"""Arena: a tank duel in real time against an enemy that learns you."""
