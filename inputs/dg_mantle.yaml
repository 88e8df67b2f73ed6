# Elastic waves in a mantle of three layers, roughly like the Earth's, on a mesh that follows the
# S wavelength. The core is left out: both surfaces are free.
app: dg_octree
mesh:
  forest: shell
  radii: [3480e3, 6371e3]
  level: 1
  refine: {frequency: 0.0028, points: 6}
degree: 4
equation: elastic
define:
  r: "sqrt(x^2 + y^2 + z^2)"
  # Interfaces that lie on faces of the mesh, whose radii grow geometrically.
  upper: "6371e3 * (3480 / 6371)^(1 / 8)"
  lower: "6371e3 * (3480 / 6371)^(1 / 4)"
material:
  density: {formula: "r > upper ? 3400 : r > lower ? 4100 : 7300 - 5e-4 * r"}
  speed: {formula: "r > upper ? 8100 : r > lower ? 10300 : 17400 - 1.07e-3 * r"}
  shear_speed: {formula: "r > upper ? 4500 : r > lower ? 5700 : 8900 - 4.6e-4 * r"}
boundary: free
sources:
  - position: [5700e3, 250e3, 250e3]
    force: [1e15, 0, 0]
    wavelet: {ricker: {frequency: 0.0014}}
receivers:
  positions: [[5517e3, 3185e3, 0], [3185e3, 5517e3, 0], [0, 6370e3, 0]]
time: {end: 2200}
