# pic_thermal.yaml in a small box, which runs in seconds and leaves openPMD files.
app: pic_deposit
grid: {cells: [24, 24, 24], size: [4.032e-6, 4.032e-6, 4.032e-6]}
time: {steps: 100}
species:
  - {name: electrons, charge: -1, mass: 1, density: 1.0e+25, per_cell: 20, thermal: 0.1}
  - {name: protons, charge: 1, mass: 1836.15267, density: 1.0e+25, per_cell: 20, thermal: 0.00233}
diagnostics: {energy_every: 10}
output: {every: 100}
