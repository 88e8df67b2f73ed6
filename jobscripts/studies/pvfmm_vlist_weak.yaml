# The deck is one core's share, and grows with the ranks.
app: pvfmm_vlist
deck: ../../inputs/fmm_uniform.yaml
set: {particles.count: 250000}
scaling: weak
ranks: [1, 8, 27, 64, 192]
repeats: 3
