"""Hardware events, counted or simulated."""
