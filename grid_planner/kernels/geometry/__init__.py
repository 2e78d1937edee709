"""Exact geometry on the grid: lines, the disc, distances and regions."""
