# A cluster with PBS Professional. Copy this, and fill in what your site needs.
scheduler: pbs
cores_per_node: 32
# memory_per_node: 120    # GiB, where jobs get only the memory that they ask for
# account: my_project
# queue: workq
# modules: [gcc, openmpi, hdf5]
