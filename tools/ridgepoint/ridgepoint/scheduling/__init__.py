"""Jobs on this machine, or under Slurm or PBS, for studies and for the suite."""
