# The 25-point wave stencil on 134 million points.
app: stencil_idioms
kernel: wave25
grid: {points: [512, 512, 512]}
precision: single
time: {steps: 40}
