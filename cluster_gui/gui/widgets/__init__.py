"""The parts that panels, pages and dialogs are made of."""
