"""What RViz shows, as markers. A layer is a function that takes a `Pen` and draws with it."""
