"""What the research tools show: clouds of values, compression and region proposals."""
