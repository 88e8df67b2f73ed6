# Two million electrons, on 32 planes of 100,000 triangles.
app: xgc_push
equilibrium:
  solovev: {major_radius: 1.7, minor_radius: 0.55, field: 2.0, elongation: 1.7}
mesh: {cells: 100000}
planes: 32
potential: {amplitude: 20}
particles: {count: 2000000, energy_ev: 1000}
time: {dt: 5.0e-9, subcycles: 50, steps: 10}
