# The 25-point long-range wave stencil, for comparing variants.
app: stencil_idioms
kernel: wave25
grid: {points: [256, 256, 256]}
precision: single
time: {steps: 40}
