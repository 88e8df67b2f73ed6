# 192 cores, split in several ways into ranks and threads.
app: xgc_push
deck: ../../inputs/xgc_large.yaml
set: {time.steps: 10}
layouts: [[192, 1], [96, 2], [48, 4], [24, 8], [12, 16]]
repeats: 3
