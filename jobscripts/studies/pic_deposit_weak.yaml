# The deck is one core's share, and grows with the ranks.
app: pic_deposit
deck: ../../inputs/pic_small.yaml
set: {output.every: 0, time.steps: 500}
scaling: weak
ranks: [1, 8, 27, 64, 192]
repeats: 3
