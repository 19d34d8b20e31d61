"""What each `occ` command does: a module of its name, with a `run` function."""
