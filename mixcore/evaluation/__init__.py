"""Statistics on forecasts and results: intervals, oracles, calibration, drift and betting."""
