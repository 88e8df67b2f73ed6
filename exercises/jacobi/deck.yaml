# Rows so long that three of them overflow most caches.
app: stencil_idioms
kernel: jacobi2d
grid: {points: [1500000, 16]}
time: {steps: 16}
tiles: {steps: 16}
