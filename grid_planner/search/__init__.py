"""Searches over a cost map: cells in, cells out."""
