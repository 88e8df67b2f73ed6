# The deck is one core's share, and grows with the ranks.
app: stencil_idioms
deck: ../../inputs/idioms_wave25.yaml
set: {time.steps: 400}
scaling: weak
ranks: [1, 8, 27, 64, 192]
repeats: 3
