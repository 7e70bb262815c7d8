"""Searches that go through all pairs of points, a tile at a time. They assume no triangle inequality."""
