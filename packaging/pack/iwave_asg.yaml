# 100 million points without layers, all of them moving. It needs about 3 GB.
app: iwave_asg
grid: {points: [512, 448, 448], spacing: [20, 20, 20]}
model: {velocity: 2000, density: 2000}
boundaries: {pml_points: 0}
initial: noise
time: {steps: 40}
