# A plane sound wave in a periodic cube: the case for comparing variants. Try -l 4 -N 7, and
# --set mesh.warp=0.03, which curves every element.
app: dg_octree
mesh: {forest: periodic, level: 5}
degree: 4
equation: acoustic
problem: plane_wave
time: {steps: 10}
snapshots: {final: false}
