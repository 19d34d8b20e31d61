"""One-class methods: each describes the positives, and needs no other rows."""
