"""Work coming in and going out: opening, projects, autosave and exports."""
