"""Publishers: the path, the diagnostics, the markers and the cost map."""
