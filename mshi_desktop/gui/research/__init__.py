"""Tools of the research methods."""
