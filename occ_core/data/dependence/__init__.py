"""Finding which rows depend on each other: sites and patients, maps, and series."""
