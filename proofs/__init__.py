"""The claims about k-means that exactlloyd rests on, each with evidence that runs."""
