# The deck is one core's share, and grows with the ranks.
app: iwave_asg
deck: ../../inputs/seam_weak.yaml
set:
  grid: {points: [192, 192, 192], spacing: [20, 20, 20]}
  model: {velocity: 3000, density: 2200}
scaling: weak
ranks: [1, 8, 27, 64, 192]
repeats: 3
