# Forces on the surface of a slender body, and the flow that they drive around it.
app: pvfmm_vlist
particles: {distribution: ellipsoid, count: 200000}
targets: {distribution: uniform, count: 50000}
kernel: stokes
viscosity: 1.0e-3
order: 8
