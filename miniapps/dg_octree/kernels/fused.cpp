// The variants that make one visit to each batch.
#include "miniapps/dg_octree/kernels/fused.hpp"

#include "common/parallel/threads.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/kernels/visit.hpp"

namespace ridgepoint::dg {
namespace {

/// Short ranges go first, when the prefetches are short too. A large batch's `change` is asked for
/// during its own visit, or it would leave L2 before its use. Of the neighbours, the first and the
/// last lane's are enough: asking for all of them makes a mesh with hanging faces slower.
void plan_lookahead(const Stage& stage, Index number, Index next, Lookahead& ahead) {
  constexpr Index large_batch = 10'000;
  const Operator& op = stage.op;
  const auto add_outputs = [&](Index batch) {
    ahead.add(stage.change + batch * op.batch_size(), op.batch_size());
    ahead.add(stage.next_traces + op.trace(batch, 0), faces * op.trace_size());
  };
  const auto add = [&](const Coefficients& values, Index nodes) {
    ahead.add(values.first, values.pitch * nodes);
  };
  if (op.batch_size() > large_batch) add_outputs(number);
  const Batch& batch = op.batches[next];
  for (int face = 0; face < faces; ++face) {
    Index last = -1;
    for (const Index lane : {Index{0}, op.lanes - 1}) {
      const Index block =
          round_down(op.links[(next * faces + face) * op.lanes + lane].offset, op.lanes);
      if (std::exchange(last, block) != block) ahead.add(stage.traces + block, op.trace_size());
    }
    add(batch.couplings[face], op.face_size());
  }
  ahead.add(stage.state + next * op.batch_size(), op.batch_size());
  for (const Coefficients& normals : batch.normals) add(normals, op.nodes());
  add(batch.masses, op.nodes());
  if (op.batch_size() <= large_batch) add_outputs(next);
  ahead.spread_over(turns_of_a_visit(op, op.batches[number]) * 7 / 8);
}

template <class V>
void visit_all(const Stage& stage, const Derivative& derivative, bool prefetch) {
  const Operator& op = stage.op;
  const Index count = std::ssize(stage.batches);
  const Index runs = std::min<Index>(count, 16 * thread_count());
  parallel_queue("fused", runs, [&](Index run, int worker) {
    double* const scratch = stage.scratch + worker * scratch_of_a_visit(op);
    for (Index b = part_begin(count, runs, run); b < part_begin(count, runs, run + 1); ++b) {
      const Index number = stage.batches[b];
      Lookahead ahead;
      if (prefetch && b + 1 < count) plan_lookahead(stage, number, stage.batches[b + 1], ahead);
      specialise(op.equation, [&]<class Eq> {
        if constexpr (Eq::sizes.normal == 3) {
          if (op.batches[number].cartesian)
            return Visit<Eq, V, true>(stage, number, derivative, scratch, ahead).run();
        }
        return Visit<Eq, V, false>(stage, number, derivative, scratch, ahead).run();
      });
    }
  });
}

template <class V, Form form, bool prefetch>
bool register_fused(const char* name, const char* description, int rung) {
  return register_variant(
      {.name = name,
       .description = description,
       .rung = rung,
       .lanes = lanes_of<V>,
       .scratch = [](const Operator& op,
                     Index /*batches*/) { return thread_count() * scratch_of_a_visit(op); },
       .run =
           [](const Stage& stage) {
             visit_all<V>(stage, choose_derivative(stage.op, form), prefetch);
           }});
}

using Pack = simd::Pack<double>;

const std::array registered{
    register_fused<double, Form::plain, false>(
        "fused", "computes the volume terms, face fluxes and update in one visit to each element",
        30),
    register_fused<Pack, Form::plain, false>(
        "batched", "vectorises across elements, with one element in each SIMD lane", 40),
    register_fused<Pack, Form::even_odd, false>(
        "even_odd", "halves the derivatives' multiplications by an even-odd decomposition", 50),
    register_fused<Pack, Form::even_odd, true>(
        "prefetched", "adds software prefetch of the next batch of elements", 60)};

}  // namespace

void visit_batches(const Stage& stage, const Derivative& derivative) {
  visit_all<Pack>(stage, derivative, true);
}

}  // namespace ridgepoint::dg
