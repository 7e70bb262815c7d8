"""The merging of clusters under each linkage."""
