# One problem on more and more ranks.
app: pic_deposit
deck: ../../inputs/pic_thermal.yaml
set: {time.steps: 100}
scaling: strong
ranks: [6, 12, 24, 48, 96, 192]
repeats: 3
