# The flagship: a marine shot over salt, the size of the SEAM Phase I 20 m case that IWAVE was
# profiled on. 202 million points (808 MB a field), about 7 GB in all on few ranks.
#
#   mpirun -n 192 iwave_asg inputs/seam.yaml
app: iwave_asg
grid:
  points: [519, 519, 751]
  spacing: [20, 20, 20]
  origin: [11000, 15000, 0]
model:
  velocity: {generator: seam}
  density: {generator: seam}
scheme: {order: 10, precision: single}
time: {end: 8.0}
boundaries: {pml_points: 20, free_surface: true}
sources:
  - position: [13000, 20180, 15]
    wavelet: {ricker: {frequency: 8}}
receivers:
  sample_interval: 0.008
  record: [pressure]
  lines:  # three streamers, 8 km long, with a group every 25 m
    - {from: [13150, 20080, 15], to: [21150, 20080, 15], count: 321}
    - {from: [13150, 20180, 15], to: [21150, 20180, 15], count: 321}
    - {from: [13150, 20280, 15], to: [21150, 20280, 15], count: 321}
