title: conflict-free current deposit
hours: 3
app: pic_deposit
cases:
  - {name: a small plasma, set: {only: step, time.steps: 3, grid.cells: "[<5..9>, <5..9>, <5..9>]", grid.size: "[1e-6, 1e-6, 1e-6]", seed: "<1..99999>", species: "[{name: e, charge: -1, mass: 1, density: 1e25, per_cell: <9|11|13|17|33>, thermal: 0.1}]"}}
  - {name: three particles, set: {only: step, time.steps: 9, grid.cells: "[5, 5, 5]", grid.size: "[1e-6, 1e-6, 1e-6]", species: "[{name: e, charge: -1, mass: 1, particles: [[<1..9>e-7, 2e-7, 3e-7, 1, -2, 0.<1..9>, 1], [0, 0, 0, 0, 0, 0, 2], [5e-7, <1..9>e-7, 1e-7, -9, 0, 0, 3]]}]"}}
  - {name: a thin and hot plasma, set: {only: step, time.steps: 4, grid.cells: "[<9..21>, <5..7>, <9..15>]", grid.size: "[2e-6, 1e-6, 2e-6]", seed: "<1..99999>", species: "[{name: e, charge: -1, mass: 1, density: 1e24, per_cell: <1..3>, thermal: 3}, {name: p, charge: 2, mass: 50, density: 5e23, per_cell: 1, thermal: 0.3}]"}}
  - {name: threads that meet, threads: 3, set: {only: step, time.steps: 10, grid.cells: "[5, 5, <5..7>]", grid.size: "[1e-6, 1e-6, 1e-6]", seed: "<1..99999>", species: "[{name: e, charge: -1, mass: 1, density: 1e25, per_cell: <201..299>, thermal: 0.3}]"}}
timed: {threads: 2, set: {seed: "<1..99999>"}}
full_size: {set: {time.steps: 2}}
verified: true
levels: {bronze: 0.25, silver: 0.55, gold: 0.8}
hints: [{symptom: atomics, below: 0.3}, {below: 0.5}, {symptom: scalar}, {}, {}]
