"""Numerical building blocks that the families share."""
