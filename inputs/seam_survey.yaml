# Four shots with a towed streamer, two at a time, written as SEG-Y too.
app: iwave_asg
grid:
  points: [176, 31, 100]
  spacing: [40, 40, 40]
  origin: [12000, 19580, 0]
model:
  velocity: {generator: seam}
  density: {generator: seam}
time: {end: 4.0}
boundaries: {pml_points: 15, free_surface: true}
survey:
  shots:
    lines:
      - {from: [15500, 20180, 30], to: [18500, 20180, 30], count: 4}
  receivers: towed
  groups: 2
sources:
  - wavelet: {ricker: {frequency: 4}}
receivers:
  sample_interval: 0.008
  record: [pressure]
  formats: [hdf5, segy]
  lines:  # x and y are offsets from the shot
    - {from: [-150, 0, 30], to: [-3150, 0, 30], count: 121}
checkpoint: {interval: 600}
