# The flagship's shot with shear waves and attenuation, recorded by a cable of hydrophones and by
# nodes just under the sea floor. The slowest shear waves are twice as slow as sound in water, so
# the wavelet is lower. 202 million points; on 192 ranks it needs about 64 GB in all.
#
#   mpirun -n 192 iwave_asg inputs/seam_elastic.yaml
app: iwave_asg
equation: elastic
grid:
  points: [519, 519, 751]
  spacing: [20, 20, 20]
  origin: [11000, 15000, 0]
model:
  velocity: {generator: seam}
  shear_velocity: {generator: seam}
  density: {generator: seam}
  q: {generator: seam}
  shear_q: {generator: seam}
time: {end: 10.0}
boundaries: {pml_points: 20, free_surface: true}
sources:
  - position: [13000, 20180, 30]
    wavelet: {ricker: {frequency: 1.5}}
receivers:
  sample_interval: 0.016
  lines:
    - {from: [13150, 20180, 30], to: [21150, 20180, 30], count: 161}
    - {from: [13150, 20180, 1700], to: [21150, 20180, 1700], count: 81}
