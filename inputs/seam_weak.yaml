# Weak scaling: the grid grows with the ranks, 192^3 points (200 MB) for each. There are no
# absorbing layers, which would give the outer ranks more work than the inner ones.
app: iwave_asg
grid:
  points_per_rank: [192, 192, 192]
  spacing: [20, 20, 20]
  origin: [13000, 16700, 0]
model:
  velocity: {generator: seam}
  density: {generator: seam}
scheme: {order: 10, precision: single}
time: {steps: 200}
boundaries: {pml_points: 0}
initial: noise
