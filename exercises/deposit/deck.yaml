# The particles stay put, and deposit as if they moved. An eighth of them would leave their cells.
app: pic_deposit
grid: {cells: [32, 32, 32], size: [5.376e-6, 5.376e-6, 5.376e-6]}
time: {steps: 20}
only: deposit
species:
  - {name: electrons, charge: -1, mass: 1, density: 1.0e+25, per_cell: 32, thermal: 0.1}
