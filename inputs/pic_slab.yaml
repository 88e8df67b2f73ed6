# A dense slab in a vacuum: all particles are in an eighth of the box, so most tiles are empty. On two
# ranks, one lends tiles to the other. Try parallel.balance=false, which leaves it idle.
app: pic_deposit
define: {slab: "x > 2.016e-6 && x < 4.032e-6 ? 1e25 : 0"}
grid: {cells: [96, 32, 32], size: [1.6128e-5, 5.376e-6, 5.376e-6]}
time: {steps: 40}
species:
  - {name: electrons, charge: -1, mass: 1, density: {formula: slab}, per_cell: 160, thermal: 0.1}
  - {name: protons, charge: 1, mass: 1836.15267, density: {formula: slab}, per_cell: 160, thermal: 0.00233}
