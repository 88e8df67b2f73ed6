// The derivative along pencils of nodes in DG elements: what your file has to define.
#pragma once

#include "common/base/box.hpp"
#include "common/simd/width.hpp"

namespace ridgepoint::exercise {

/// So many elements are interleaved: a node is `lanes` numbers in a row, aligned to a vector.
inline constexpr Index lanes = simd::native_lanes<double>;

/// A pencil has from 2 to this many nodes.
inline constexpr int most_nodes = 13;

template <class Number>
struct Pencils {
  Number* first;
  Index next_node;  ///< in numbers
  Index next_pencil;

  [[nodiscard]] Number* node(Index pencil, Index i) const {
    return first + pencil * next_pencil + i * next_node;
  }
};

struct Matrix {
  int n;                  ///< the nodes of a pencil
  const double* entries;  ///< [i][j]

  /// The same matrix for even and odd parts, in rows i < (n + 1) / 2 of n numbers each. First come
  /// the factors of f[j] + f[n - 1 - j] for j < n / 2, then for odd n that of the middle value, and
  /// then the factors of f[j] - f[n - 1 - j]. You do not have to use it.
  const double* folded;
};

/// For `count` pencils and every lane: slopes[i] = sum over j of entries[i][j] values[j]. The two
/// do not overlap. Other threads may be in here too, with other pencils.
void differentiate(const Matrix& matrix, Pencils<const double> values, Pencils<double> slopes,
                   Index count);

}  // namespace ridgepoint::exercise
