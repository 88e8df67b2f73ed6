# A warm plasma of 16 million particles with linear shapes.
app: pic_deposit
grid: {cells: [80, 80, 80], size: [1.344e-5, 1.344e-5, 1.344e-5]}
scheme: {shape: 1}
time: {steps: 20}
species:
  - {name: electrons, charge: -1, mass: 1, density: 1.0e+25, per_cell: 16, thermal: 0.1}
  - {name: protons, charge: 1, mass: 1836.15267, density: 1.0e+25, per_cell: 16, thermal: 0.00233}
