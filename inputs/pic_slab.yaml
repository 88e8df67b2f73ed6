# A dense slab in a vacuum: all particles are in an eighth of the box, so most tiles are empty. Ranks
# have equal boxes, so try parallel.ranks=[2,1,1], which leaves one of them idle, and [1,1,2].
app: pic_deposit
define: {slab: "x > 2.016e-6 && x < 4.032e-6 ? 1e25 : 0"}
grid: {cells: [96, 32, 32], size: [1.6128e-5, 5.376e-6, 5.376e-6]}
time: {steps: 40}
species:
  - {name: electrons, charge: -1, mass: 1, density: {formula: slab}, per_cell: 160, thermal: 0.1}
  - {name: protons, charge: 1, mass: 1836.15267, density: {formula: slab}, per_cell: 160, thermal: 0.00233}
