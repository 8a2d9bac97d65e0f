"""Policy files and snapshots: the envelope and safe writing."""
