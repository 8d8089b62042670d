"""What each lesson's pages set up and compute, one file a lesson."""
