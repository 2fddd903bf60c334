"""What a move cost, and why, as numbers and sentences."""
