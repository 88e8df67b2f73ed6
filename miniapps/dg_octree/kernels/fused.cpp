// The variants that make one visit to each batch.
#include "miniapps/dg_octree/kernels/fused.hpp"

#include "common/parallel/threads.hpp"
#include "miniapps/dg_octree/kernels/variant.hpp"
#include "miniapps/dg_octree/kernels/visit.hpp"

namespace ridgepoint::dg {
namespace {

void add_coefficients(const Coefficients& values, Index nodes, Lookahead& ahead) {
  ahead.add(values.first, values.pitch * nodes);
}

/// A visit starts with the faces, the state and the normals across z, so those are asked for during
/// the visit before. So is the rest, unless the batch is so large that it would leave L2 again.
void plan_lookahead(const Stage& stage, Index number, Index next, Lookahead& ahead) {
  constexpr Index large_batch = 10'000;
  const Operator& op = stage.op;
  const auto add_rest = [&](Index batch) {
    add_coefficients(op.batches[batch].normals[1], op.nodes(), ahead);
    add_coefficients(op.batches[batch].normals[0], op.nodes(), ahead);
    add_coefficients(op.batches[batch].masses, op.nodes(), ahead);
    ahead.add(stage.change + batch * op.batch_size(), op.batch_size());
    ahead.add(stage.next_traces + op.trace(batch, 0), faces * op.trace_size());
  };
  if (op.batch_size() > large_batch) add_rest(number);
  ask_for_faces_and_layers(stage, next, ahead);
  ahead.add(stage.state + next * op.batch_size(), op.batch_size());
  add_coefficients(op.batches[next].normals[2], op.nodes(), ahead);
  if (op.batch_size() <= large_batch) add_rest(next);
  ahead.spread_over(turns_of_a_visit(op, op.batches[number]) * 7 / 8);
}

/// It prefetches the `next` batch, unless that is the same one.
template <class V>
void visit_one(const Stage& stage, Index number, Index next, const Derivative& derivative,
               double* scratch) {
  Lookahead ahead;
  if (next != number) plan_lookahead(stage, number, next, ahead);
  specialise(stage.op.equation, [&]<class Eq> {
    if constexpr (Eq::sizes.normal == 3) {
      if (stage.op.batches[number].cartesian)
        return Visit<Eq, V, true>(stage, number, derivative, scratch, ahead).run();
    }
    return Visit<Eq, V, false>(stage, number, derivative, scratch, ahead).run();
  });
}

template <class V>
void visit_all(const Stage& stage, const Derivative& derivative, bool prefetch) {
  for_each_batch(stage, [&](Index number, Index next, double* scratch) {
    visit_one<V>(stage, number, prefetch ? next : number, derivative, scratch);
  });
}

template <class V, Form form, bool prefetch>
bool register_fused(const char* name, const char* description, int rung) {
  return register_variant({.name = name,
                           .description = description,
                           .rung = rung,
                           .absorbs = true,
                           .lanes = lanes_of<V>,
                           .scratch = scratch_for_visits,
                           .run = [](const Stage& stage) {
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

Index scratch_for_visits(const Operator& op, Index /*batches*/) {
  return thread_count() * scratch_of_a_visit(op);
}

void for_each_batch(const Stage& stage, const std::function<void(Index, Index, double*)>& visit) {
  const Index count = std::ssize(stage.batches);
  const Index runs = std::min<Index>(count, 16 * thread_count());
  parallel_queue("fused", runs, [&](Index run, int worker) {
    double* const scratch = stage.scratch + worker * scratch_of_a_visit(stage.op);
    for (Index b = part_begin(count, runs, run); b < part_begin(count, runs, run + 1); ++b)
      visit(stage.batches[b], stage.batches[std::min(b + 1, count - 1)], scratch);
  });
}

/// Of the neighbours, the first and the last lane's are enough: asking for all of them makes a mesh
/// with hanging faces slower.
void ask_for_faces_and_layers(const Stage& stage, Index number, Lookahead& ahead) {
  const Operator& op = stage.op;
  const Batch& batch = op.batches[number];
  for (int face = 0; face < faces; ++face) {
    Index last = -1;
    for (const Index lane : {Index{0}, op.lanes - 1}) {
      const Index block = op.links[(number * faces + face) * op.lanes + lane].offset & -op.lanes;
      if (std::exchange(last, block) != block) ahead.add(stage.traces + block, op.trace_size());
    }
    add_coefficients(batch.couplings[face], op.face_size(), ahead);
  }
  for (const Damping& damping : batch.damping) {
    if (!damping.is_on()) continue;
    add_coefficients(damping.rates, op.nodes(), ahead);
    ahead.add(stage.state + damping.memory, op.memory_size());
    ahead.add(stage.change + damping.memory, op.memory_size());
  }
}

void visit_batch(const Stage& stage, Index number, Index next, const Derivative& derivative,
                 double* scratch) {
  visit_one<Pack>(stage, number, next, derivative, scratch);
}

void visit_batches(const Stage& stage, const Derivative& derivative) {
  visit_all<Pack>(stage, derivative, true);
}

}  // namespace ridgepoint::dg
