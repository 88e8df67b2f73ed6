# Electrons in a tokamak of about DIII-D's size, in a potential of a fiftieth of their energy.
app: xgc_push
equilibrium:
  solovev: {major_radius: 1.7, minor_radius: 0.55, field: 2.0, elongation: 1.7}
mesh: {cells: 24000}
planes: 32
potential: {amplitude: 20}
particles: {count: 50000, energy_ev: 1000}
time: {dt: 5.0e-9, subcycles: 50, steps: 10}
