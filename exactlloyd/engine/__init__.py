"""The one alternating loop, its starts and its records."""
