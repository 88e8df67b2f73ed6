#include "common/seismic/signal_file.hpp"

#include <algorithm>
#include <cmath>

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/text_lines.hpp"
#include "common/seismic/table_files.hpp"
#include "common/seismic/units.hpp"

namespace ridgepoint {
namespace {

namespace fs = std::filesystem;

SampledSignal signal_from_traces(const fs::path& file, Index trace) {
  const TraceFile traces(file);
  if (trace >= traces.layout().traces()) {
    throw bad_input("'{}' has only {}", file.string(),
                    format_count(traces.layout().traces(), "trace"));
  }
  SampledSignal signal{.values = traces.samples(trace, 0, traces.layout().samples),
                       .start = traces.delay(traces.header(trace)) / 1e3};
  if (traces.sample_interval() > 0) signal.interval = traces.sample_interval() / 1e6;
  return signal;
}

/// Leaves out a first column that only numbers the rows, as pandas and R write it.
std::vector<std::size_t> data_columns(const Table& table) {
  const bool has_index = table.columns() > 1 && !table.headings().empty() &&
                         is_among(join(words_of(table.headings()[0]), ""),
                                  {"", "i", "n", "no", "index", "sample", "unnamed0"});
  std::vector<std::size_t> columns;
  for (std::size_t n = has_index ? 1 : 0; n < table.columns(); ++n) columns.push_back(n);
  return columns;
}

/// The one of that name, or one that is headed by a unit of time alone, or else the first.
Table::Column time_column(const Table& table, const ColumnNames& names,
                          const std::vector<std::size_t>& columns) {
  if (const auto column = table.find(names)) return *column;
  for (std::size_t n = 0; n < columns.size() && !table.headings().empty(); ++n) {
    const std::vector<std::string> words = words_of(table.headings()[columns[n]]);
    if (!words.empty() && seconds_in(words.back()) && (n == 0 || words.size() == 1))
      return {columns[n], words.back()};
  }
  return {columns[0]};
}

SampledSignal signal_from_table(const fs::path& file) {
  const ColumnNames time_names{"t", "time", "times", "twt", "tau"};
  ColumnNames known{"ms", "amplitude", "amp", "value", "wavelet", "index", "sample"};
  known.insert(known.end(), time_names.begin(), time_names.end());
  const Table table{text_lines(read_text(file, largest_table_bytes), file.string()), known,
                    file.string()};
  std::vector<std::size_t> columns = data_columns(table);
  if (const auto time = table.find(time_names),
      value = table.find({"amplitude", "amp", "value", "wavelet"});
      time && value)
    columns = {time->index, value->index};
  if (columns.size() == 1) return {.values = table.numbers({columns[0]})};
  if (columns.size() != 2) {
    throw bad_input("'{}' should have one column of values, or times (in s or ms) and values",
                    file.string());
  }
  const Table::Column time = time_column(table, time_names, columns);
  const double seconds = column_scale(table, file, time, seconds_in, "s or ms");
  const std::vector<double> both =
      table.numbers({time.index, columns[time.index == columns[0] ? 1 : 0]});
  std::vector<double> times;
  std::vector<double> values;
  for (std::size_t n = 0; n < both.size(); n += 2) {
    times.push_back(both[n] * seconds);
    values.push_back(both[n + 1]);
  }
  const double interval = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
  for (std::size_t n = 0; n < times.size(); ++n) {
    // Times are often printed with few digits.
    const double expected = times.front() + static_cast<double>(n) * interval;
    if (!(std::abs(times[n] - expected) < 0.05 * interval)) {
      throw bad_input("{}: the times must rise in even steps, but this one is {:g} s",
                      table.where(n), times[n]);
    }
  }
  return {values, interval, times.front()};
}

}  // namespace

SampledSignal read_signal(const fs::path& file, Index trace) {
  if (trace > 0 && !has_traces(file))
    throw bad_input("'{}' is a table, which holds only one trace; leave out 'trace'",
                    file.string());
  SampledSignal signal =
      has_traces(file) ? signal_from_traces(file, trace) : signal_from_table(file);
  const auto bad =
      std::ranges::find_if_not(signal.values, [](double value) { return std::isfinite(value); });
  if (bad != signal.values.end()) {
    throw bad_input("sample {} of '{}' is {}, but every sample must be finite",
                    bad - signal.values.begin() + 1, file.string(), *bad);
  }
  if (signal.values.size() < 2 ||
      std::ranges::count(signal.values, 0) == std::ssize(signal.values)) {
    throw bad_input("'{}' holds no wavelet: it needs two samples or more, not all zero",
                    file.string());
  }
  return signal;
}

}  // namespace ridgepoint
