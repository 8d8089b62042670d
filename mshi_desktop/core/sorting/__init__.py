"""What the methods that sort values into classes share."""
