"""The user's objects: their pixels, the ways to get them, and the project that holds them."""
