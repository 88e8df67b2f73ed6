app: dg_octree
mesh: {forest: periodic, level: 3}
degree: 9
equation: acoustic
problem: plane_wave
time: {steps: 8}
snapshots: {final: false}
