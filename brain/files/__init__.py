"""Policy files and snapshots: the envelope, safe writing and loading."""
