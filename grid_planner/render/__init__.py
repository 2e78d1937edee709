"""Pictures of a search: what to show at each step, and drawing it in a terminal or an image."""
