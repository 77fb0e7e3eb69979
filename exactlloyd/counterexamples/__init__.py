"""Searching for inputs on which a property of the loop fails."""
