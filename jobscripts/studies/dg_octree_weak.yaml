# The deck is one core's share, and grows with the ranks.
app: dg_octree
deck: ../../inputs/dg_plane_wave.yaml
set: {mesh.level: 4, time.steps: 100}
scaling: weak
ranks: [1, 8, 27, 64, 192]
repeats: 3
