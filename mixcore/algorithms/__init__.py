"""Aggregation rules, one file a family. Arrays only."""
