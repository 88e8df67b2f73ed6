# The first example of Stengel's slides on the ECM model, with the instructions of its SSE2 loop.
name: 2-D Jacobi
grid: [100, 100]
halos: false
code: |
  new[i, j] = 0.25 * (old[i-1, j] + old[i+1, j] + old[i, j-1] + old[i, j+1])
core: {operand_bytes: 16, updates: 8, loads: 13, stores: 4, adds: 12, multiplies: 4}
