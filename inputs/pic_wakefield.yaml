# A laser wakefield accelerator. A pulse of 16 TW enters a plasma, blows the electrons out of its way
# and leaves a bubble behind. Where the density steps down, the bubble traps electrons, and its field
# then accelerates them. The window follows the pulse. The ions are the fixed charges that a window
# gives to electrons alone. `ridgepoint report` shows the wake.
app: pic_deposit
define:
  ramp: "min(max((x - 20e-6) / 10e-6, 0), 1)"
  step: "1 + 0.5 * min(max((50e-6 - x) / 5e-6, 0), 1)"
grid: {cells: [840, 48, 48], size: [21.0e-6, 28.8e-6, 28.8e-6]}
boundaries: {x: open, y: open, z: open}
time: {end: 3.3e-13}
scheme: {shape: 2}
lasers:
  - {wavelength: 0.8e-6, a0: 3, duration: 1.0e-14, position: 19.0e-6, waist: 5.0e-6, focus: 35.0e-6}
window: {start: 0}
species:
  - name: electrons
    charge: -1
    mass: 1
    density: {formula: "8e24 * ramp * step"}
    per_cell: [1, 1, 1]
diagnostics: {every: 500}
