"""Charts of what each cluster is like."""
