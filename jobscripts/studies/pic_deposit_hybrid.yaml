# 192 cores, split in several ways into ranks and threads.
app: pic_deposit
deck: ../../inputs/pic_thermal.yaml
set: {time.steps: 100}
layouts: [[192, 1], [96, 2], [48, 4], [24, 8], [12, 16]]
repeats: 3
