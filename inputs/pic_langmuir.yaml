# A cold plasma oscillates at omega_p = 5.6415e13 rad/s, so the electric energy in energy.csv
# vanishes every 55.69 fs. The ions are a fixed background, which needs no particles.
app: pic_deposit
grid: {cells: [64, 4, 4], size: [3.2e-5, 2.0e-6, 2.0e-6]}
time: {dt: 8.0e-16, steps: 700}
scheme: {shape: 2}
species:
  - name: electrons
    charge: -1
    mass: 1
    density: 1.0e+24
    per_cell: [4, 1, 1]
    momentum: [{formula: "1e-3 * sin(2 * pi * x / 3.2e-5)"}, 0, 0]
diagnostics: {energy_every: 1}
