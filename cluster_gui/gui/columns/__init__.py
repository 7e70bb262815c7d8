"""The list of a table's columns, and what can be done to them."""
