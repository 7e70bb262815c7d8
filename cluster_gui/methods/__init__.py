"""What algorithms share: their contract and driver, base classes, narration and estimates."""
