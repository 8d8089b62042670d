"""The dialog that asks what an export is for."""
