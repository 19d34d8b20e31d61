"""The estimator contract, the catalogue, and one module per family of methods."""
