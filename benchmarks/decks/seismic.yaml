# The stencil by itself: 16.8 million points, all of them moving, and no layers, sources or receivers.
app: iwave_asg
grid: {points: [256, 256, 256], spacing: [20, 20, 20]}
model:
  velocity: {formula: "1800 + 0.4 * z + 100 * cos((x + y) / 500)"}
  density: {formula: "2000 + 0.08 * z + 50 * sin((x - y) / 700)"}
boundaries: {pml_points: 0}
initial: noise
time: {steps: 40}
