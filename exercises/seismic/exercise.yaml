title: the order-10 seismic stencil
hours: 2
app: iwave_asg
cases:
  - {name: a small grid, set: {grid.points: "[<17..47>, <11..23>, <11..23>]", time.steps: 2, seed: "<1..99999>"}}
  - {name: short rows, set: {grid.points: "[<6..15>, <33..70>, <6..9>]", time.steps: 2, seed: "<1..99999>"}}
  - {name: long rows, set: {grid.points: "[<255|256|257|271|513|530>, <17..37>, <33..41>]", time.steps: 2, seed: "<1..99999>"}}
  - {name: boxes that start inside the grid, ranks: 2, set: {grid.points: "[<90..130>, <11..19>, <11..19>]", parallel.decomposition: "[2, 1, 1]", time.steps: 2, seed: "<1..99999>"}}
  - {name: slabs at once, threads: 3, set: {grid.points: "[<65..99>, <31..41>, <37..50>]", time.steps: 6, seed: "<1..99999>"}}
timed: {set: {grid.points: "[256, <250..262>, <188..196>]", seed: "<1..99999>"}}
full_size: {set: {grid.points: "[256, <250..262>, <65..80>]", time.steps: 1}}
in_cache: {set: {grid.points: "[256, 8, 8]", time.steps: 1500}}
agreement: {energy: 1e-5}
levels: {bronze: 0.25, silver: 0.5, gold: 0.72}
hints: [{symptom: scalar}, {symptom: memory, below: 0.62}, {below: 0.62}, {}, {}]
