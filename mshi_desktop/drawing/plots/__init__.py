"""Charts and plates, as data that the window and the figures both paint."""
