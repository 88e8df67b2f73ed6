"""Roofline, ECM and predictions, from machine files and what kernels declare."""
