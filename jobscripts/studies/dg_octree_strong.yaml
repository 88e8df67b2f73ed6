# One problem on more and more ranks.
app: dg_octree
deck: ../../inputs/dg_plane_wave.yaml
set: {mesh.level: 6, time.steps: 20}
scaling: strong
ranks: [6, 12, 24, 48, 96, 192]
repeats: 3
