title: read a roofline, and block 2-D Jacobi by its layer condition
hours: 1
app: stencil_idioms
cases:
  - {name: a small grid, set: {grid.points: "[<20..90>, <5..30>]", time.steps: 6, tiles.steps: "<2..3>", seed: "<1..99999>"}}
  - {name: a tiny grid, set: {grid.points: "[<2..7>, <1..3>]", time.steps: "<17..20>", seed: "<1..99999>"}}
  - {name: rows of every length, set: {grid.points: "[1, 1]"}}
  - {name: long rows, set: {grid.points: "[<20000..70000>, <3..21>]", time.steps: "<17..31>", seed: "<1..99999>"}}
  - {name: many rows, set: {grid.points: "[<63|64|65|127|129|257>, <300..1100>]", time.steps: 10, tiles.steps: "<1..9>", seed: "<1..99999>"}}
  # Long enough for its threads to interrupt each other even if they share one core.
  - {name: several grids at once, threads: 3, set: {grid.points: "[<900..2100>, <90..160>, 6]", time.steps: 96, seed: "<1..99999>"}}
timed: {set: {grid.points: "[<1490000..1510000>, 16]", seed: "<1..99999>"}}
full_size: {set: {grid.points: "[<1490000..1510000>, <3..5>]"}}
in_cache: {set: {grid.points: "[1024, 24]", time.steps: 3200}}
agreement: {checksum: 0}
levels: {bronze: 0.1, silver: 0.5, gold: 0.75}
hints: [{below: 0.15}, {symptom: memory, below: 0.4}, {symptom: memory, below: 0.6}, {}, {}]
