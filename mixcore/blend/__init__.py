"""The blend: an online log-linear pool that can correct what all bookmakers get wrong."""
