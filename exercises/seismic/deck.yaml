app: iwave_asg
grid: {points: [256, 256, 192], spacing: [10, 12, 8]}
model:
  velocity: {formula: "2500+0.2*x-0.1*y+0.3*z"}
  density: {formula: "1800+0.1*x+0.2*y+0.1*z"}
scheme: {order: 10, precision: single}
time: {steps: 8}
boundaries: {pml_points: 0}
initial: noise
