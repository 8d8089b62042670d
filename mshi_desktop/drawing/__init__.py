"""What is shown, as rasters, text and chart data. The window and the exports both paint it."""
