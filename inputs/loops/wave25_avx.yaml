# The second example of Stengel's slides: blocked for L3, with the in-core time that IACA gave.
name: 25-point wave
precision: single
grid: [320, 320, 320]
block: [320, 80]
halos: false
code: |
  lap = c0 * v[i,j,k]
  lap += c1 * (v[i-1,j,k] + v[i+1,j,k]) + c1 * (v[i,j-1,k] + v[i,j+1,k]) + c1 * (v[i,j,k-1] + v[i,j,k+1])
  lap += c2 * (v[i-2,j,k] + v[i+2,j,k]) + c2 * (v[i,j-2,k] + v[i,j+2,k]) + c2 * (v[i,j,k-2] + v[i,j,k+2])
  lap += c3 * (v[i-3,j,k] + v[i+3,j,k]) + c3 * (v[i,j-3,k] + v[i,j+3,k]) + c3 * (v[i,j,k-3] + v[i,j,k+3])
  lap += c4 * (v[i-4,j,k] + v[i+4,j,k]) + c4 * (v[i,j-4,k] + v[i,j+4,k]) + c4 * (v[i,j,k-4] + v[i,j,k+4])
  u[i,j,k] = 2 * v[i,j,k] - u[i,j,k] + roc[i,j,k] * lap
core: {cycles: 69}
