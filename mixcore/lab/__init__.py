"""Simulated games and worked examples for learning and teaching. They need no data."""
