# Two balls with sharp fronts are carried once round the shell, and the mesh follows them.
app: dg_octree
mesh: {forest: shell, level: 1}
degree: 3
equation: advection
flow: {rotation: [0, 0, 6.283185307179586]}
define:
  near: "sqrt((x - 0.775)^2 + y^2 + z^2)"
  far: "sqrt((x + 0.4)^2 + (y - 0.66)^2 + (z - 0.05)^2)"
initial:
  q: {formula: "1 - tanh((near - 0.16) / 0.02) / 2 - tanh((far - 0.12) / 0.02) / 2"}
adapt: {every: 8, max_level: 4, refine_above: 0.03, coarsen_below: 0.01}
time: {end: 1}
snapshots: {every: 128}
