"""Sort values into classes, and score a sorting."""

lazy from .kmeans import Iteration, Lloyd
lazy from .nearest import nearest_centres
lazy from .otsu import best_thresholds, otsu_thresholds, variance_curve
lazy from .scores import Agreement, agreement, best_match, disagreement, overlap
lazy from .thresholds import classes_by_intervals, classes_by_thresholds
lazy from .values import brightness, class_means, value_counts
