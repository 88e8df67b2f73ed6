title: data layout and search in the XGC push
hours: 3
app: xgc_push
cases:
  - {name: a few particles, set: {mesh.cells: "<500..900>", particles.count: "<41..99>", particles.seed: "<1..99999>", time.subcycles: "<3..9>", time.steps: 2}}
  - {name: less than a pack, set: {mesh.cells: 500, particles.count: "<1..3>", particles.seed: "<1..99999>", time.subcycles: 1, time.steps: 3}}
  - {name: particles that meet the wall, set: {equilibrium.solovev.field: 0.025, mesh: "{cells: <2000..3000>, wall: 1.01}", planes: "<8|12|20>", particles: "{count: <700..999>, energy_ev: 25000, seed: <1..99999>}", time: "{dt: 1e-9, subcycles: 60, steps: 2}"}}
  - {name: particles at once, threads: 3, set: {mesh.cells: "<3000..5000>", particles.count: "<2501..3999>", particles.seed: "<1..99999>", time.subcycles: 10, time.steps: 2}}
timed: {set: {particles.seed: "<1..99999>"}}
full_size: {set: {particles.count: "<5000..6000>"}}
agreement: {energy_error: 1e-3, momentum_error: 1e-3, lost: 0}
levels: {bronze: 0.2, silver: 0.5, gold: 0.78}
hints: [{below: 0.15}, {symptom: scalar, below: 0.35}, {symptom: scalar}, {}, {}]
