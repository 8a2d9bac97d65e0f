"""Tables from known rules and from other programs, and back."""
