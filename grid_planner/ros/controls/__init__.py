"""Buttons and menus in RViz, as interactive markers. Each node lists its own as rows."""
