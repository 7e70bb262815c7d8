"""From a table to the points that are clustered, and the distances between them."""
