"""Figures, which paint to any QPainter at any size, and the files made of them. No widgets."""
