from pathlib import Path

from spack.package import CMakePackage, depends_on, license, variant, version

MINIAPPS = ("iwave_asg", "pvfmm_vlist", "dg_octree", "pic_deposit", "xgc_push", "stencil_idioms")


class Ridgepoint(CMakePackage):
    """HPC proxy applications on MPI, Kokkos and parallel HDF5, each a verified solver with a
    ladder of variants from the plain loop to a tuned kernel."""

    git = Path(__file__).resolve().parents[4].as_uri()  # the clone that this file lies in

    license("BSD-3-Clause")
    version("main", branch="main")

    for miniapp in MINIAPPS:
        variant(miniapp, default=True, description=f"Build {miniapp}")
    variant("papi", default=True, description="Count events with PAPI")
    variant("python", default=True, description="The ridgepoint tool and the exercises")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("mpi@3:")
    depends_on("kokkos@3.4:4 +openmp +serial cxxstd=20")
    depends_on("hdf5@1.10.2: +mpi")
    for library in ("cli11@2:", "fmt@9:", "hwloc", "muparser", "nlohmann-json@3.9:", "yaml-cpp"):
        depends_on(library)
    depends_on("segyio", when="+iwave_asg")
    depends_on("lapack", when="+pvfmm_vlist")
    depends_on("fftw", when="+pvfmm_vlist")
    depends_on("fftw", when="+pic_deposit")
    depends_on("p4est@2.2: +mpi", when="+dg_octree")
    depends_on("papi", when="+papi")
    for module in ("python@3.10:", "py-numpy", "py-h5py", "py-matplotlib@3.7:", "py-pyyaml@6:"):
        depends_on(module, type=("build", "run"), when="+python")

    def cmake_args(self) -> list[str]:
        return [
            self.define("RIDGEPOINT_ARCH_FLAGS", ""),  # Spack's wrappers name the target
            self.define("RIDGEPOINT_TESTS", False),
            self.define_from_variant("RIDGEPOINT_PAPI", "papi"),
            self.define_from_variant("RIDGEPOINT_EXERCISES", "python"),
            *(self.define_from_variant(f"RIDGEPOINT_{name.upper()}", name) for name in MINIAPPS),
        ]
