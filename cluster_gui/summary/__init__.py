"""What is said about a result. The terminal, the exported files and the window only render it."""
