# A 2-D elastic shot with attenuation, in a slice through the flagship's salt body.
app: iwave_asg
equation: elastic
grid:
  dimensions: 2
  points: [841, 1, 401]
  spacing: [12.5, 12.5, 12.5]
  origin: [12000, 20180, 0]
model:
  velocity: {generator: seam}
  shear_velocity: {generator: seam}
  density: {generator: seam}
  q: {generator: seam}
  shear_q: {generator: seam}
time: {end: 7.0}
boundaries: {free_surface: true}
sources:
  - position: [15000, 20180, 30]
    wavelet: {ricker: {frequency: 2.5}}
receivers:
  sample_interval: 0.008
  lines:
    - {from: [12100, 20180, 30], to: [22100, 20180, 30], count: 401}
snapshots: {interval: 1.75, record: [divergence, curl_y]}
