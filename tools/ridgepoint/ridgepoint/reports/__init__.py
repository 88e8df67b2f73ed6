"""Reports, comparisons and exports of runs."""
