"""Saved analyses, the job queue and model files."""
