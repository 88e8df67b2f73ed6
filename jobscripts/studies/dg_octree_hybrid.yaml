# 192 cores, split in several ways into ranks and threads.
app: dg_octree
deck: ../../inputs/dg_plane_wave.yaml
set: {mesh.level: 6, time.steps: 20}
layouts: [[192, 1], [96, 2], [48, 4], [24, 8], [12, 16]]
repeats: 3
