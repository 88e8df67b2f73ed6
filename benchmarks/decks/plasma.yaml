# inputs/pic_thermal.yaml with 4.4 million particles.
app: pic_deposit
grid: {cells: [48, 48, 48], size: [8.064e-6, 8.064e-6, 8.064e-6]}
time: {steps: 20}
species:
  - {name: electrons, charge: -1, mass: 1, density: 1.0e+25, per_cell: 20, thermal: 0.1}
  - {name: protons, charge: 1, mass: 1836.15267, density: 1.0e+25, per_cell: 20, thermal: 0.00233}
