"""Cross-validating many models into one held-out score matrix."""
