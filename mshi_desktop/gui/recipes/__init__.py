"""Loading and saving recipes, and the dialog that shows one."""
