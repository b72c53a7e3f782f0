"""The game of prediction with expert advice: losses, entropies and time order. Arrays only."""
