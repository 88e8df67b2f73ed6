title: the DG derivative kernel
hours: 2
app: dg_octree
cases:
  - {name: a low degree, set: {degree: "<2..4>", mesh.level: 1, mesh.warp: "0.0<10..29>", time.steps: 1}}
  - {name: degree 1, set: {degree: 1, mesh.level: 1, time.cfl: "0.<50..99>", time.steps: 1}}
  - {name: an odd degree, set: {degree: "<5|7|9|11>", mesh.level: 1, mesh.warp: "0.0<10..29>", time.steps: 1}}
  - {name: an even degree, set: {degree: "<6|8|10>", mesh.level: 1, equation: "<advection|elastic>", time.cfl: "0.<50..99>", time.steps: 1}}
  - {name: the highest degree, set: {degree: 12, mesh.level: 1, time.cfl: "0.<50..99>", time.steps: 1}}
  - {name: elements at once, threads: 3, set: {degree: "<4..6>", mesh.level: 2, mesh.warp: "0.0<10..29>", time.steps: 6}}
timed: {set: {time.cfl: "0.<500..999>"}}
full_size: {set: {time.steps: 1, mesh.level: 2}}
agreement: {energy_final: 1e-12, l2_error: 1e-2}
levels: {bronze: 0.3, silver: 0.6, gold: 0.82}
hints: [{symptom: scalar}, {below: 0.7}, {}, {}]
