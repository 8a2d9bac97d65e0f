"""The sandbox: three small games whose NPCs learn with `brain`."""
