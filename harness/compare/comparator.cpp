#include "harness/compare/comparator.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "cases/image.hpp"
#include "cases/vectorized.hpp"
#include "reference/bounded.hpp"

namespace isadiff {
namespace {

constexpr int64_t map_columns = 64;
constexpr int64_t map_rows = 16;
constexpr double default_report_limit = 10;

// The map shows the last dim that has several elements across, and all before it down.
int64_t row_length(const Dims& dims) {
  const auto inner = std::find_if(dims.rbegin(), dims.rend(), [](int64_t n) { return n > 1; });
  return inner == dims.rend() ? 1 : *inner;
}

// Records are rare, and counting them vectorizes better than taking a maximum.
bool any_above(const double* errors, int64_t count, double record) {
  int64_t above = 0;
  vectorized([=, &above] {
    above = std::count_if(errors, errors + count, [=](double error) { return error > record; });
  });
  return above > 0;
}

// A tolerance as plain numbers, as flags would keep loops from vectorizing. What does not apply is
// NaN, with which every comparison fails.
struct Limits {
  Limits(DType dtype, const Tolerance& tolerance)
      : top(is_integer(dtype) ? 1 : info(dtype).highest),
        bottom(is_integer(dtype) ? 1 : info(dtype).smallest_normal),
        ulp_of_one(is_integer(dtype) ? 1 : std::ldexp(2.0, -info(dtype).precision)) {
    if (tolerance.bit_exact) return;
    atol = tolerance.atol.value_or(0);
    rtol = tolerance.rtol.value_or(0);
    ulps = tolerance.ulp.value_or(0);
    if (!tolerance.atol && !tolerance.rtol && !tolerance.ulp) bound_slack = 0;
  }

  double ulp_at(double magnitude) const {
    return power_of_two_below(greater(lesser(magnitude, top), bottom)) * ulp_of_one;
  }
  bool tolerates(double distance, double magnitude) const {
    return (distance <= atol + rtol * magnitude) | (distance <= ulps * ulp_at(magnitude));
  }
  bool bounds_hold(double got, double low, double high) const {
    return (got + bound_slack >= low) & (got <= high);
  }

  double top, bottom, ulp_of_one;
  double atol = NAN, rtol = NAN, ulps = NAN, bound_slack = NAN;
};

}  // namespace

struct Comparator::Chunk {
  using Column = std::array<double, chunk_size>;
  int64_t count;
  Column got, expected, low, high;
  Column absolute, relative, ulps;
  std::array<int64_t, chunk_size> failed;
  int64_t differing, mismatches, nonzero_for_zero;
};

Comparator::Comparator(DType dtype, Dims dims, const Tolerance& tolerance)
    : dtype_(dtype), dims_(std::move(dims)), tolerance_(tolerance) {}

void Comparator::add(int64_t count, const std::byte* got, const std::byte* expected,
                     const std::byte* low, const std::byte* high) {
  const size_t size = size_of(dtype_);
  // Rare differences then cost a small piece each, and not a whole chunk.
  constexpr int64_t piece = 64;
  const auto differs = [&](int64_t begin, int64_t length) {
    return std::memcmp(got + begin * size, expected + begin * size,
                       std::min(length, count - begin) * size) != 0;
  };
  for (int64_t done = 0, length = 0; done < count; done += length, position_ += length) {
    const int64_t most = std::min(chunk_size, count - done);
    length = most;
    if (!differs(done, most)) continue;
    const bool differing = differs(done, piece);
    for (length = piece; length < most && differs(done + length, piece) == differing;)
      length += piece;
    length = std::min(length, most);
    const size_t at = done * size;
    if (differing)
      add_chunk(length, got + at, expected + at, low ? low + at : low, high ? high + at : high);
  }
}

// Most chunks of a long tensor pass and set no record, and telling so takes no division.
bool Comparator::is_unremarkable(Chunk& chunk) const {
  const Limits limits(dtype_, tolerance_);
  const double most_absolute = std::min(among_all_.absolute.error, DBL_MAX);
  const double most_relative = std::min(among_all_.relative.error, DBL_MAX) * (1 - 0x1p-50);
  const double most_ulps = among_all_.ulps.error;
  bool all_quiet = false;
  vectorized([=, &chunk, &all_quiet] {
    int64_t differing = 0;
    int64_t quiet = 0;
    const int64_t count = chunk.count;
    for (int64_t i = 0; i < count; ++i) {
      const double got = chunk.got[i];
      const double distance = std::abs(got - chunk.expected[i]);
      const double magnitude = std::abs(chunk.expected[i]);
      const double ulp = limits.ulp_at(magnitude);
      quiet += (limits.tolerates(distance, magnitude) |
                limits.bounds_hold(got, chunk.low[i], chunk.high[i])) &
               (distance <= most_absolute) & (distance <= most_relative * magnitude) &
               (distance <= most_ulps * ulp);
      differing += std::bit_cast<int64_t>(got) != std::bit_cast<int64_t>(chunk.expected[i]);
    }
    chunk.differing = differing;
    all_quiet = quiet == count;
  });
  return all_quiet;
}

void Comparator::measure(Chunk& chunk) const {
  const DTypeInfo& type = info(dtype_);
  const Limits limits(dtype_, tolerance_);
  const double highest = type.highest;
  const double period =
      tolerance_.wrap_around && is_integer(dtype_) ? highest - type.lowest + 1 : HUGE_VAL;
  // Two loops without branches, each simple enough to vectorize.
  vectorized([=, &chunk] {
    const int64_t count = chunk.count;
    for (int64_t i = 0; i < count; ++i) {
      const double got = chunk.got[i];
      const double expected = chunk.expected[i];
      const double low = chunk.low[i];
      const double high = chunk.high[i];
      double distance = std::abs(got - expected);
      distance = lesser(lesser(period - distance, distance), HUGE_VAL);
      distance = got == expected ? 0 : distance;
      distance = (std::isnan(got) & std::isnan(expected)) ? 0 : distance;
      distance = (std::isnan(low) & !std::isnan(high)) ? 0 : distance;
      const double magnitude = lesser(std::abs(expected), highest);
      const double scale = magnitude > 0 ? magnitude : lesser(std::abs(got), highest);
      chunk.absolute[i] = distance;
      chunk.relative[i] = distance / (distance > 0 ? scale : 1);
      chunk.ulps[i] = distance / limits.ulp_at(magnitude);
    }
    int64_t differing = 0;
    int64_t mismatches = 0;
    int64_t nonzero_for_zero = 0;
    for (int64_t i = 0; i < count; ++i) {
      const double got = chunk.got[i];
      const double expected = chunk.expected[i];
      const double distance = chunk.absolute[i];
      const double magnitude = lesser(std::abs(expected), highest);
      const bool same = (std::bit_cast<int64_t>(got) == std::bit_cast<int64_t>(expected)) |
                        (std::isnan(got) & std::isnan(expected));
      // The printed relative error must pass as --rtol, however its division was rounded.
      const bool tolerated = limits.tolerates(distance, magnitude) |
                             ((magnitude > 0) & (chunk.relative[i] <= limits.rtol));
      const bool passes = same | (tolerated & (distance < HUGE_VAL)) |
                          limits.bounds_hold(got, chunk.low[i], chunk.high[i]);
      chunk.failed[i] = !passes;
      differing += !same;
      mismatches += !passes;
      nonzero_for_zero += (expected == 0) & (distance > 0);
    }
    chunk.differing = differing;
    chunk.mismatches = mismatches;
    chunk.nonzero_for_zero = nonzero_for_zero;
  });
}

void Comparator::add_chunk(int64_t count, const std::byte* got, const std::byte* expected,
                           const std::byte* low, const std::byte* high) {
  Chunk chunk;
  chunk.count = count;
  load(dtype_, got, std::span(chunk.got.data(), count));
  load(dtype_, expected, std::span(chunk.expected.data(), count));
  load(dtype_, low ? low : expected, std::span(chunk.low.data(), count));
  load(dtype_, high ? high : expected, std::span(chunk.high.data(), count));
  if (!picture_ && is_unremarkable(chunk)) {
    differing_ += chunk.differing;
    return;
  }
  measure(chunk);
  if (picture_)
    picture_->mark(position_, std::span(chunk.relative).first(count),
                   std::span(chunk.failed).first(count));

  raise(among_all_, chunk);
  differing_ += chunk.differing;
  nonzero_for_zero_ |= chunk.nonzero_for_zero > 0;
  if (chunk.mismatches == 0) return;
  vectorized([&chunk, count] {
    for (Chunk::Column* errors : {&chunk.absolute, &chunk.relative, &chunk.ulps}) {
      for (int64_t i = 0; i < count; ++i) (*errors)[i] = chunk.failed[i] ? (*errors)[i] : -1;
    }
  });
  raise(among_mismatches_, chunk);
  mark_on_map(chunk);
  record_mismatches(chunk, got);
}

void Comparator::raise(Peaks& peaks, const Chunk& chunk) const {
  const auto raise_one = [&](Peak& peak, const Chunk::Column& errors) {
    // A mismatch of bits alone has no error, and must still be shown.
    const bool first_mismatch = &peaks == &among_mismatches_ && peak.at < 0;
    if (!first_mismatch && !any_above(errors.data(), chunk.count, peak.error)) return;
    const int64_t i =
        std::max_element(errors.begin(), errors.begin() + chunk.count) - errors.begin();
    peak = {errors[i], position_ + i, chunk.expected[i], chunk.got[i]};
  };
  raise_one(peaks.absolute, chunk.absolute);
  raise_one(peaks.relative, chunk.relative);
  raise_one(peaks.ulps, chunk.ulps);
}

void Comparator::mark_on_map(const Chunk& chunk) {
  const int64_t width = row_length(dims_);
  const int64_t height = element_count(dims_) / width;
  if (map_.empty()) {
    map_.assign(std::min(height, map_rows), std::string(std::min(width, map_columns), '.'));
  }
  const double marks_per_column = static_cast<double>(map_[0].size()) / width;
  for (int64_t i = 0; i < chunk.count;) {
    std::string& marks = map_[(position_ + i) / width * map_.size() / height];
    const int64_t first = (position_ + i) % width;
    const int64_t run = std::min(chunk.count - i, width - first);
    if (marks.contains('.')) {
      for (int64_t j = 0; j < run; ++j) {
        if (chunk.failed[i + j]) marks[static_cast<size_t>((first + j) * marks_per_column)] = 'x';
      }
    }
    i += run;
  }
}

void Comparator::record_mismatches(const Chunk& chunk, const std::byte* got) {
  const double report_limit = tolerance_.report_limit.value_or(default_report_limit);
  const int64_t total = mismatches_ + chunk.mismatches;
  // An integer may look like poison by chance, so it counts only while all mismatches do.
  const auto counts_poison = [&] { return unwritten_ == mismatches_ || !is_integer(dtype_); };
  for (int64_t i = 0; i < chunk.count && (counts_poison() || samples_.size() < report_limit); ++i) {
    if (!chunk.failed[i]) continue;
    if (counts_poison()) unwritten_ += is_poison(dtype_, got + i * size_of(dtype_));
    ++mismatches_;
    if (samples_.size() < report_limit) {
      samples_.push_back({unflatten(position_ + i, dims_), chunk.expected[i], chunk.got[i]});
    }
  }
  mismatches_ = total;
}

Verdict Comparator::verdict() const {
  if (differing_ == 0) return Verdict::exact;
  if (mismatches_ == 0) return Verdict::within;
  const bool rare =
      static_cast<double>(mismatches_) / position_ <= tolerance_.mismatch_rate.value_or(0);
  const bool mild = among_mismatches_.relative.error <= tolerance_.max_outlier.value_or(HUGE_VAL);
  return rare && mild ? Verdict::tolerated : Verdict::mismatch;
}

Comparison Comparator::comparison() const {
  const Peaks& peaks = mismatches_ > 0 ? among_mismatches_ : among_all_;
  const auto sample = [&](const Peak& peak) {
    return Sample{peak.at < 0 ? Dims() : unflatten(peak.at, dims_), peak.expected, peak.got};
  };
  return {.tensor = "",
          .dtype = dtype_,
          .total = position_,
          .differing = differing_,
          .mismatches = mismatches_,
          .unwritten = unwritten_,
          .max_rel_error = peaks.relative.error,
          .max_abs_error = peaks.absolute.error,
          .max_ulp_error = peaks.ulps.error,
          .worst = sample(peaks.relative),
          .worst_abs = sample(peaks.absolute),
          .worst_ulp = sample(peaks.ulps),
          .passing_atol = among_all_.absolute.error,
          .passing_rtol = nonzero_for_zero_ ? HUGE_VAL : among_all_.relative.error,
          .passing_ulp = among_all_.ulps.error,
          .samples = samples_,
          .map = map_};
}

}  // namespace isadiff
