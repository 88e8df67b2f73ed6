app: xgc_push
equilibrium:
  solovev: {major_radius: 1.7, minor_radius: 0.55, field: 2.0, elongation: 1.7, points: 129}
mesh: {cells: 24000}
planes: 32
potential: {amplitude: 20}
particles: {count: 40000, energy_ev: 1000}
time: {dt: 5.0e-9, subcycles: 50, steps: 1}
output: {orbits: 0, fields: false}
