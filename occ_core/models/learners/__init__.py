"""PU methods: each learns what sets the positives apart from the unlabeled rows."""
