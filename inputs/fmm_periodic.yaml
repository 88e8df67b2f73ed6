# Charges that fill a periodic brick, as in a molecular simulation.
app: pvfmm_vlist
particles: {distribution: uniform, count: 200000}
periodic: [1.0, 1.3, 1.7]
gradient: true
accuracy: 1.0e-5
