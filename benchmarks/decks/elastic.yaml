# The elastic stencil by itself, on the grid of seismic.yaml.
app: iwave_asg
equation: elastic
grid: {points: [256, 256, 256], spacing: [20, 20, 20]}
model:
  velocity: {formula: "1800 + 0.4 * z + 100 * cos((x + y) / 500)"}
  shear_velocity: {formula: "900 + 0.25 * z + 50 * sin((x + y) / 600)"}
  density: {formula: "2000 + 0.08 * z + 50 * sin((x - y) / 700)"}
boundaries: {pml_points: 0}
initial: noise
time: {steps: 20}
