"""The seam between controllers and every kind of policy."""
