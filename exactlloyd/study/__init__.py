"""Questions about a problem beyond one run: best centres, branches, optima."""
