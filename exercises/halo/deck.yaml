app: iwave_asg
grid: {points: [128, 128, 256], spacing: [10, 10, 10]}
model: {velocity: 2500, density: 1800}
scheme: {order: 10, precision: single}
time: {steps: 40}
boundaries: {pml_points: 0}
initial: noise
parallel: {decomposition: [1, 1, 2]}
