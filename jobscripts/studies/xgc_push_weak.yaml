# The deck is one core's share, and grows with the ranks.
app: xgc_push
deck: ../../inputs/xgc_small.yaml
set: {time.steps: 100}
scaling: weak
ranks: [1, 8, 32, 64, 192]
repeats: 3
