"""The benchmark suite: fixed cases of all the miniapps, with one score."""
