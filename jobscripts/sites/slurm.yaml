# A cluster with Slurm. Copy this, and fill in what your site needs.
scheduler: slurm
cores_per_node: 32
# account: my_project
# queue: compute
# modules: [gcc, openmpi, hdf5]
