# From 1 to 32 concurrent streams out of memory, on 1, 2, 4 and more threads.
app: stencil_idioms
kernel: streams
streams: [1, 2, 4, 8, 12, 16, 24, 32]
sweep: {working_sets: 4.0e+8}
