"""Every edit, as a function from one `Work` to the next. None touches the window."""
