# Three trapped electrons and a passing one, for the report's picture. The field is weak, so that
# their bananas are wide enough to see.
app: xgc_push
equilibrium:
  solovev: {major_radius: 1.7, minor_radius: 0.55, field: 0.02, elongation: 1.7}
mesh: {cells: 2400}
particles:
  energy_ev: 1000
  list: [[1.9, 0, 0, 0.35], [2.0, 0, 0, 0.45], [2.15, 0, 0, -0.4], [1.8, 0, 0, 0.9]]
time: {dt: 5.0e-9, subcycles: 50, steps: 40}
