"""Figures, which paint to any QPainter at any size, and the files made of them. No widgets."""

from cluster_gui.core.windows import load_system_icu

load_system_icu()
