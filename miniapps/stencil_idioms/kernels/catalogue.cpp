#include "miniapps/stencil_idioms/kernels/catalogue.hpp"

#include <cctype>

#ifdef __NVCC__
#pragma nv_diag_suppress 20011, 20014  // the formulas are traced on the host alone
#endif

#include "miniapps/stencil_idioms/kernels/all.hpp"

namespace ridgepoint::idioms {
namespace {

struct Traced {
  model::Loop* loop;

  [[nodiscard]] Traced costing(double model::Loop::* count) const {
    loop->*count += 1;
    return *this;
  }
  friend Traced operator+(Traced a, Traced /*b*/) { return a.costing(&model::Loop::adds); }
  friend Traced operator-(Traced a, Traced /*b*/) { return a.costing(&model::Loop::adds); }
  friend Traced operator*(Traced a, Traced /*b*/) { return a.costing(&model::Loop::multiplies); }
  friend Traced mul_add(Traced a, Traced /*b*/, Traced /*c*/) {
    return a.costing(&model::Loop::fused);
  }
};

struct Tracer {
  const Idiom& idiom;
  model::Loop loop;

  Traced operator()(int array, int dx = 0, int dy = 0, int dz = 0) {
    std::vector<Index3>& reads = entry(idiom.array_names[array]).reads;
    if (std::ranges::count(reads, Index3{dx, dy, dz}) == 0) reads.push_back({dx, dy, dz});
    return {&loop};
  }
  void store(int array, Traced /*value*/) { entry(idiom.array_names[array]).written = true; }
  Traced gather(int array) {
    go_through_index(array);
    return (*this)(array);
  }
  void scatter(int array, Traced value) {
    go_through_index(array);
    store(array, value);
  }
  Traced constant(double /*value*/) { return {&loop}; }
  [[nodiscard]] int streams() const { return idiom.streams; }

  void go_through_index(int array) {
    loop.arrays.push_back({.array = "index", .reads = {{0, 0, 0}}, .item_bytes = 4});
    entry(idiom.array_names[array]).random = true;
  }
  model::Access& entry(const std::string& name) {
    const auto found = std::ranges::find(loop.arrays, name, &model::Access::array);
    return found != loop.arrays.end() ? *found : loop.arrays.emplace_back(model::Access{name});
  }
};

Idiom named(const Traits& traits, int streams) {
  Idiom idiom{traits, streams, traits.name};
  idiom.type[0] = static_cast<char>(std::toupper(idiom.type[0]));
  idiom.flops *= streams;
  idiom.array_names.assign(traits.arrays.begin(), traits.arrays.begin() + traits.named_arrays());
  for (int n = 2; n <= streams; ++n) idiom.array_names.push_back("stream" + std::to_string(n));
  return idiom;
}

}  // namespace

std::string Idiom::label() const {
  return name + (std::string_view(name) == Streams::traits.name ? std::to_string(streams) : "");
}

const model::Access* Idiom::access(int loop, int array) const {
  const auto& all = traces[loop].arrays;
  const auto found = std::ranges::find(all, array_names[array], &model::Access::array);
  return found == all.end() ? nullptr : &*found;
}

bool Idiom::evolves(int array) const {
  for (int loop = 0; loop < loop_count(); ++loop) {
    if (const auto* found = access(loop, array); found != nullptr && found->written) return true;
  }
  return !in_place && array == now;
}

Work Idiom::work(int value_bytes) const {
  Work work{.flops = static_cast<double>(flops)};
  for (const model::Loop& loop : traces) work.bytes += traffic(loop, value_bytes);
  return work;
}

std::vector<std::string> idiom_names() {
  std::vector<std::string> names;
  for_each_loop([&]<class Formula, int loop> {
    if (loop == 0) names.emplace_back(Formula::traits.name);
  });
  return names;
}

Idiom make_idiom(const std::string& name, int streams) {
  Idiom idiom{};
  for_each_loop([&]<class Formula, int loop> {
    if (name != Formula::traits.name) return;
    if (loop == 0) idiom = named(Formula::traits, std::is_same_v<Formula, Streams> ? streams : 1);
    Tracer tracer{idiom, {.name = Formula::traits.loops[loop]}};
    Formula::template update<loop>(tracer);
    idiom.traces.push_back(tracer.loop);
  });
  return idiom;
}

}  // namespace ridgepoint::idioms
