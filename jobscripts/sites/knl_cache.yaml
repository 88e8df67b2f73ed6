# Knights Landing with its MCDRAM as a cache.
scheduler: slurm
cores_per_node: 64
directives: ["--constraint=knl,quad,cache"]
programs: ../../build-knl/bin
