"""The dialogs and message boxes."""
