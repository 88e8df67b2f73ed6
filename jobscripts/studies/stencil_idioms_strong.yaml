# One problem on more and more ranks.
app: stencil_idioms
deck: ../../inputs/idioms_wave25.yaml
set: {grid.points: [768, 768, 768], time.steps: 200}
scaling: strong
ranks: [6, 12, 24, 48, 96, 192]
repeats: 3
