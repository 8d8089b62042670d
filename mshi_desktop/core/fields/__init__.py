"""The image as a random field: its margins, region proposals and compression."""
