# A star cluster: a dense core in a thin halo, which makes a deep and uneven tree.
app: pvfmm_vlist
particles: {distribution: plummer, count: 1000000}
gradient: true
accuracy: 1.0e-5
