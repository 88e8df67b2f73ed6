# 192 cores, split in several ways into ranks and threads.
app: pvfmm_vlist
deck: ../../inputs/fmm_uniform.yaml
set: {particles.count: 10000000}
layouts: [[192, 1], [96, 2], [48, 4], [24, 8], [12, 16]]
repeats: 3
