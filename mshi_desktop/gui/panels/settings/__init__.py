"""The form of settings."""
