# The flagship's shot at laptop size: half the resolution, a narrower strip and the top 6 km.
app: iwave_asg
grid:
  points: [216, 56, 140]
  spacing: [40, 40, 40]
  origin: [12000, 19080, 0]
model:
  velocity: {generator: seam}
  density: {generator: seam}
scheme: {order: 10, precision: single}
time: {end: 6.0}
boundaries: {pml_points: 20, free_surface: true}
sources:
  - position: [13000, 20180, 30]
    wavelet: {ricker: {frequency: 4}}
receivers:
  sample_interval: 0.008
  record: [pressure]
  lines:
    - {from: [13150, 20180, 30], to: [20550, 20180, 30], count: 297}
