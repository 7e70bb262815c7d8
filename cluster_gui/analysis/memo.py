"""Remembering an analysis for as long as its result lives, so that every view of it shares the work."""

from cluster_gui.core.memo import once_per_object

once_per_result = once_per_object
