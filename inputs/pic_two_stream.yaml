# Two cold beams at u = +-0.1, in a box that holds their fastest growing wave. Its amplitude grows
# at omega_b / (2 gamma^1.5) = 2.7997e13 /s, where omega_b is one beam's plasma frequency, until
# it traps the beams.
app: pic_deposit
define: {length: 3.866e-6}
grid: {cells: [64, 2, 2], size: [3.866e-6, 1.0e-6, 1.0e-6]}
time: {end: 5.5e-13}
scheme: {shape: 3}
species:
  - name: forward
    charge: -1
    mass: 1
    density: 1.0e+24
    per_cell: [16, 1, 1]
    momentum: [{formula: "0.1 + 1e-6 * sin(2 * pi * x / length)"}, 0, 0]
  - name: backward
    charge: -1
    mass: 1
    density: 1.0e+24
    per_cell: [16, 1, 1]
    momentum: [-0.1, 0, 0]
diagnostics: {energy_every: 10}
output: {every: 500}
