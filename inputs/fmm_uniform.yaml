# A million charges in a cube: the case for timing the whole method.
app: pvfmm_vlist
particles: {distribution: uniform, count: 1000000}
order: 6
