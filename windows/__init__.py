"""Building the Windows installer and testing under Wine, both on Debian. See docs/windows.md."""
