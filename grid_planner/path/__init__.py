"""From a request's exact points to a path that a controller can follow. All in cell lengths."""
