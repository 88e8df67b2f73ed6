// ridgepoint._fmm, the compiled half of ridgepoint.fmm. Arrays cross by the buffer protocol, so
// that it works with every version of NumPy.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#ifdef _OPENMP
#include <omp.h>
#include <pthread.h>
#endif

#include "miniapps/pvfmm_vlist/library/include/ridgepoint/fmm.hpp"

namespace {

namespace py = pybind11;
using namespace ridgepoint::fmm;

/// The Python half hands over contiguous doubles only, and holds them during the call.
Plan::Numbers numbers_of(const py::buffer& array) {
  const py::buffer_info info = array.request();
  return {static_cast<const double*>(info.ptr), static_cast<std::size_t>(info.size)};
}

std::optional<Plan::Numbers> numbers_of(const std::optional<py::buffer>& array) {
  return array ? std::optional(numbers_of(*array)) : std::nullopt;
}

Plan make_plan(const py::buffer& sources, const std::optional<py::buffer>& targets, bool stokes,
               bool gradient, double accuracy, double viscosity,
               const std::optional<std::array<double, 3>>& periodic, bool verify) {
  const Options options{
      stokes ? Kernel::stokes : Kernel::laplace, gradient, accuracy, viscosity, periodic, verify};
  const Plan::Numbers from = numbers_of(sources);
  const std::optional<Plan::Numbers> to = numbers_of(targets);
  const py::gil_scoped_release unlocked;
  return to ? Plan(MPI_COMM_NULL, from, *to, options) : Plan(MPI_COMM_NULL, from, options);
}

void move_plan(Plan& plan, const py::buffer& sources, const std::optional<py::buffer>& targets) {
  const Plan::Numbers from = numbers_of(sources);
  const std::optional<Plan::Numbers> to = numbers_of(targets);
  const py::gil_scoped_release unlocked;
  return to ? plan.move(from, *to) : plan.move(from);
}

py::tuple evaluate_plan(Plan& plan, const py::buffer& densities) {
  const Plan::Numbers values = numbers_of(densities);
  Fields fields;
  {
    const py::gil_scoped_release unlocked;
    fields = plan.evaluate(values);
  }
  const auto bytes = [](const std::vector<double>& array) {
    return py::bytearray(reinterpret_cast<const char*>(array.data()),
                         array.size() * sizeof(double));
  };
  const Report report = plan.report();
  return py::make_tuple(bytes(fields.potential), bytes(fields.gradient), bytes(fields.velocity),
                        report.order, report.error, report.net_density);
}

}  // namespace

PYBIND11_MODULE(_fmm, module) {
#if defined(_OPENMP) && !defined(__clang__)
  // A child of `multiprocessing` has none of its parent's threads, but GCC's OpenMP would wait for
  // them.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
#endif
  py::register_local_exception<std::range_error>(module, "AccuracyError", PyExc_ArithmeticError);
  py::class_<Plan>(module, "Plan")
      .def(py::init(&make_plan))
      .def("move", &move_plan)
      .def("evaluate", &evaluate_plan);
}
