"""Reads the runs of Ridgepoint's miniapps. It never computes physics."""
