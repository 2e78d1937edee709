"""Searches over the grid graph. Start reading at `a_star.py`."""
