"""Exact numbers, points, rules and errors. Nothing here iterates."""
