"""From states to a network's inputs. Each kind of feature is one file, with a `Block` and its encoder."""
