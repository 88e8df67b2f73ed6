#include <algorithm>
#include <complex>

#include "exercises/vlist/task.hpp"

namespace ridgepoint::exercise {
namespace {

using Complex = std::complex<double>;

/// One source box on one target box, at every frequency.
void add_pair(const Products& products, Index group, int t, const Link& link, int s) {
  for (Index layer = products.first_layer; layer < products.end_layer; ++layer) {
    const double* const entry = products.entry(link, layer, t, s);
    const double* const source = products.source(link, layer, s);
    double* const target = products.target(group, layer, t);
    for (Index n = 0; n < lanes; ++n) {
      const Complex term =
          Complex(entry[n], entry[lanes + n]) * Complex(source[n], source[lanes + n]);
      target[n] += term.real();
      target[lanes + n] += term.imag();
    }
  }
}

}  // namespace

void multiply(const Products& products) {
  for (Index group = 0; group < products.groups; ++group) {
    for (int t = 0; t < 8; ++t) {
      for (Index layer = products.first_layer; layer < products.end_layer; ++layer)
        std::fill_n(products.target(group, layer, t), line, 0.0);
      for (const Link& link : products.links(group)) {
        for (int s = 0; s < 8; ++s) add_pair(products, group, t, link, s);
      }
    }
  }
}

}  // namespace ridgepoint::exercise
