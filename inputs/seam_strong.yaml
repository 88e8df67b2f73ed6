# Strong scaling: one grid for every rank count. 57 million points with layers, 1.7 GB in all.
# The fields start as noise, so that every rank has the same work from the first step.
app: iwave_asg
grid:
  points: [344, 344, 364]
  spacing: [20, 20, 20]
  origin: [13000, 16700, 0]
model:
  velocity: {generator: seam}
  density: {generator: seam}
scheme: {order: 10, precision: single}
time: {steps: 200}
boundaries: {pml_points: 20, free_surface: true}
initial: noise
