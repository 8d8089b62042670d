"""The `mshi` command."""
