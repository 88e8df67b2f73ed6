# A cluster with PBS Professional and Open MPI. Copy this, and fill in what your site needs.
scheduler: pbs
cores_per_node: 32
# account: my_project
# queue: workq
# modules: [gcc, openmpi, hdf5]
