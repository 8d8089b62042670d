"""From zones to regions: their graph, what is known of each, and the order of their merges."""
