# One problem on more and more ranks.
app: pvfmm_vlist
deck: ../../inputs/fmm_uniform.yaml
set: {particles.count: 10000000}
scaling: strong
ranks: [6, 12, 24, 48, 96, 192]
repeats: 3
