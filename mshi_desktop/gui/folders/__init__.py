"""Work through a folder: recipes, the folder view, batches and data sets."""
