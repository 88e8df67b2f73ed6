# 192 cores, split in several ways into ranks and threads.
app: iwave_asg
deck: ../../inputs/seam_strong.yaml
layouts: [[192, 1], [96, 2], [48, 4], [24, 8], [12, 16]]
repeats: 3
