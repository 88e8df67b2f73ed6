"""A wheel that holds the compiled FMM is only for the platform and the Python that built it."""

from pathlib import Path

from setuptools import Distribution, setup


class WithCompiledFmm(Distribution):
    def has_ext_modules(self) -> bool:
        return any(Path("ridgepoint").glob("_fmm.*.so"))


setup(distclass=WithCompiledFmm)
