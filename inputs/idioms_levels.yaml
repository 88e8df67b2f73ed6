# Every idiom in each cache and in memory, on one thread: the test of the ECM model.
app: stencil_idioms
kernel: all
sweep: {working_sets: levels, threads: 1}
