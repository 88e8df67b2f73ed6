# What scripts/demo runs: a whole shot, on one core and on two.
name: A marine shot over salt
app: iwave_asg
deck: ../../inputs/seam_small.yaml
ranks: [1, 2]
trace: true
