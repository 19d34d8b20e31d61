"""Pure functions of the held-out scores and the labels."""
