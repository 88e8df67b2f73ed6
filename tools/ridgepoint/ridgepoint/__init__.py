"""Reads the runs of Ridgepoint's miniapps. It never computes physics."""

__version__ = "0.1.0"
