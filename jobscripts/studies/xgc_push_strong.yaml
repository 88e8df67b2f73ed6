# One problem on more and more ranks.
app: xgc_push
deck: ../../inputs/xgc_large.yaml
set: {time.steps: 10}
scaling: strong
ranks: [8, 16, 32, 64, 128, 192]
repeats: 3
