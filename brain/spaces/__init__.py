"""What an NPC senses and can do."""
