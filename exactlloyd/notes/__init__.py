"""Checking and updating the numbers in lecture notes."""
