# One problem on more and more ranks.
app: iwave_asg
deck: ../../inputs/seam_strong.yaml
scaling: strong
ranks: [6, 12, 24, 48, 96, 192]
repeats: 3
