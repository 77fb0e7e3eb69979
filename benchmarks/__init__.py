"""Timings against peers; a ratio is the peer's time over ours. Run as python -m benchmarks.NAME."""
