"""Which plane and channels of a file are open, and what is known about them."""
