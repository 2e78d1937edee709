"""Work on a whole grid graph, with no metres or settings: regions, floods and tables."""
