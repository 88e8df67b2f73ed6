# A laser wakefield accelerator. A short pulse enters a plasma, pushes the electrons out of its way
# and leaves a bubble behind. Where the density steps down, the bubble traps electrons, and its field
# then accelerates them. The window follows the pulse, and gives the electrons immobile ions.
# `ridgepoint report` shows the wake.
app: pic_deposit
define:
  ramp: "min(max((x - 17.5e-6) / 5e-6, 0), 1)"
  step: "1 + 0.4 * min(max((33e-6 - x) / 3e-6, 0), 1)"
grid: {cells: [640, 40, 40], size: [17.0e-6, 18.0e-6, 18.0e-6]}
boundaries: {x: open, y: open, z: open}
time: {steps: 1800}
lasers:
  - {wavelength: 0.8e-6, a0: 3, duration: 6.0e-15, position: 16.6e-6, waist: 3.5e-6, focus: 27.0e-6}
window: {start: 0}
species:
  - name: electrons
    charge: -1
    mass: 1
    density: {formula: "1.3e25 * ramp * step"}
    per_cell: [1, 1, 1]
diagnostics: {every: 300}
