# 192 cores, split in several ways into ranks and threads.
app: stencil_idioms
deck: ../../inputs/idioms_wave25.yaml
set: {grid.points: [768, 768, 768], time.steps: 200}
layouts: [[192, 1], [96, 2], [48, 4], [24, 8], [12, 16]]
repeats: 3
