"""Floats with proven error bounds. They answer or decline, and never see a tie rule."""
