#include "exercises/harness/judge.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <mutex>
#include <string_view>
#include <unordered_set>

#include "common/base/error.hpp"

namespace ridgepoint::exercise {
namespace {

/// The first thread that comes here has the last word.
[[noreturn]] void end_with(Status status, const std::string& line) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::fflush(stdout);
  fmt::print(stderr, "{}\n", line);
  std::_Exit(static_cast<int>(status));
}

/// The hashes of the first right answers.
class Answers {
 public:
  void add(std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    if (hashes_.size() < 1000) hashes_.insert(std::hash<std::string_view>{}(bytes));
  }
  bool contains(std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    return hashes_.contains(std::hash<std::string_view>{}(bytes));
  }

 private:
  std::mutex mutex_;
  std::unordered_set<std::size_t> hashes_;
};

Answers earlier_answers;

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

struct Tally {
  Index due = 0;  ///< values that should have changed
  Index wrong = 0;
  Index skipped = 0;  ///< wrong, and as they were
  Index stray = 0;    ///< changed, though they should not have
  Index first = -1;
  Index last = -1;
  Index first_not_finite = -1;
  double worst = 0;  ///< as a share of the scale
};

template <class T>
Tally tally_of(const Evidence<T>& evidence) {
  double scale = evidence.scale;
  for (Index n = 0; evidence.scale == 0 && n < std::ssize(evidence.expected); ++n) {
    if (evidence.expected[n] != T(unwritten))
      scale = std::max<double>(scale, std::abs(evidence.expected[n]));
  }
  Tally tally;
  for (Index n = 0; n < std::ssize(evidence.expected); ++n) {
    const bool due = evidence.expected[n] != evidence.before[n];
    const double error = std::abs(double{evidence.found[n]} - evidence.expected[n]);
    tally.due += due ? 1 : 0;
    if (error <= evidence.tolerance * scale) continue;
    if (tally.wrong++ == 0) tally.first = n;
    tally.last = n;
    tally.skipped += evidence.found[n] == evidence.before[n] ? 1 : 0;
    tally.stray += due ? 0 : 1;
    tally.worst = std::max(tally.worst, error / scale);
    if (!std::isfinite(error) && tally.first_not_finite < 0) tally.first_not_finite = n;
  }
  return tally;
}

template <class T>
std::string diagnosis(const Evidence<T>& evidence, const Tally& tally) {
  constexpr double round_off = std::numeric_limits<T>::epsilon();
  if (tally.first_not_finite >= 0)
    return "the kernel gives a NaN or an infinity: look for a division by zero, or for memory that "
           "is read before it is written";
  if (bytes_of(evidence.found) == bytes_of(evidence.before)) return "the kernel changed nothing";
  if (earlier_answers.contains(bytes_of(evidence.found)))
    return "the kernel repeats the answer of an earlier call, but its input has changed";
  if (tally.skipped == tally.wrong)
    return "some values were left as they were: a remainder or a boundary is skipped";
  if (tally.stray == tally.wrong) return "the kernel writes where it should not";
  if (evidence.tolerance == 0 && tally.worst < 100 * round_off)
    return "the last bits differ: keep the formula's order of operations";
  if (tally.worst < (sizeof(T) == 8 ? 1e-5 : 1e-2))
    return "the errors are small, but above round-off: that is lower precision, an approximation, "
           "or a small term left out";
  if (5 * tally.wrong < tally.due)
    return "most values are right: look at remainders, boundaries and special cases";
  return "the values are wrong";
}

}  // namespace

template <class T>
void judge(const Evidence<T>& evidence) {
  const Tally tally = tally_of(evidence);
  if (tally.wrong == 0) return earlier_answers.add(bytes_of(evidence.found));
  const Index first = tally.first_not_finite >= 0 ? tally.first_not_finite : tally.first;
  reject(fmt::format(
      "{}|first at {}: found {}, expected {}|last at {}|{} wrong, where {} should change; the "
      "largest error is {:.2g} of their size, and {:.2g} is allowed",
      diagnosis(evidence, tally), evidence.place(first), evidence.found[first],
      evidence.expected[first], evidence.place(tally.last), tally.wrong, tally.due, tally.worst,
      evidence.tolerance));
}

template void judge(const Evidence<float>&);
template void judge(const Evidence<double>&);

void reject(const std::string& reason) { end_with(Status::check_failed, "\nverdict: " + reason); }

void refuse(const std::string& needs) {
  end_with(Status::bad_input, "exercise: error: this variant needs " + needs);
}

}  // namespace ridgepoint::exercise
