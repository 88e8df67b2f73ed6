# Knights Landing with all data in its MCDRAM, which is NUMA node 1.
scheduler: slurm
cores_per_node: 64
directives: ["--constraint=knl,quad,flat"]
wrapper: numactl --membind=1
programs: ../../build-knl/bin
