# A study that two cores finish in a minute.
name: A small marine shot
app: iwave_asg
deck: ../../inputs/seam_small.yaml
set: {time.end: 0.5}
layouts: [[1, 1], [2, 1], [1, 2]]
variants: [simd, tuned]
repeats: 2
trace: true
