"""Scaling studies: their definition, their jobs, and forecasts."""
