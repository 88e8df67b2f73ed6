# 32,768 elements of degree 7, which have 17 million nodes.
app: dg_octree
mesh: {forest: periodic, level: 5}
degree: 7
equation: acoustic
problem: plane_wave
time: {steps: 5}
snapshots: {final: false}
