#include "dense/src/pipeline/schedules.hpp"

#include <functional>
#include <vector>

namespace lytikos {
namespace {

/// The trailing columns of step k, as the next panel's and the rest.
struct Trailing {
  Trailing(const FactorSteps& steps, Index k)
      : rest(steps.trailing_columns(k + 1)),
        next{steps.trailing_columns(k).begin, rest.begin},
        block(steps.block()) {}

  /// The boundary between blocks that follows this share of the rest.
  Index cut(double share) const {
    const auto columns = static_cast<Index>(share * static_cast<double>(rest.size()));
    return smaller(divide_up(rest.begin + columns, block) * block, rest.end);
  }

  Range rest;
  Range next;
  Index block;
};

/// Updates columns on the bulk stream while the tasks run. A host cannot do both at once, so there
/// each task starts its messages first, and a part of the update runs while they travel.
void update_beside(FactorSteps& steps, Index k, Range columns,
                   const std::vector<std::function<void()>>& tasks) {
  if (steps.is_asynchronous()) steps.update(k, columns, Stream::bulk);
  const auto count = static_cast<Index>(tasks.size());
  for (Index i = 0; i < count; ++i) {
    tasks[i]();
    if (!steps.is_asynchronous()) steps.update(k, columns.share(i, count), Stream::bulk);
  }
}

void prepare_rows(FactorSteps& steps, Index k, Range columns) {
  steps.start_rows(k, columns);
  steps.finish_rows(k);
}

bool update_beside_next_panel(FactorSteps& steps, Index k, Range columns) {
  update_beside(steps, k, columns, {[&] { steps.start_panel(k + 1); }});
  return steps.finish_panel(k + 1);
}

// Each of these starts with panel k at hand, and tells whether panel k + 1 is.

bool plain_step(FactorSteps& steps, Index k) {
  prepare_rows(steps, k, steps.trailing_columns(k));
  steps.update(k, steps.trailing_columns(k), Stream::bulk);
  steps.finish_updates(k);
  steps.start_panel(k + 1);
  return steps.finish_panel(k + 1);
}

bool lookahead_step(FactorSteps& steps, Index k) {
  const Trailing trailing(steps, k);
  prepare_rows(steps, k, steps.trailing_columns(k));
  steps.update(k, trailing.next, Stream::urgent);
  return update_beside_next_panel(steps, k, trailing.rest);
}

bool chunked_step(FactorSteps& steps, Index k) {
  const Trailing trailing(steps, k);
  Range chunk{trailing.rest.begin, trailing.cut(chunk_ends.front())};
  prepare_rows(steps, k, {trailing.next.begin, chunk.end});
  steps.update(k, trailing.next, Stream::urgent);
  for (std::size_t i = 1; i < chunk_ends.size(); ++i) {
    const Range following{chunk.end, trailing.cut(chunk_ends[i])};
    update_beside(steps, k, chunk, {[&] { steps.start_rows(k, following); }});
    steps.finish_rows(k);
    chunk = following;
  }
  return update_beside_next_panel(steps, k, chunk);
}

/// The right part only shrinks from step to step, so the next one's is updated when this one's is.
Range right_part(const FactorSteps& steps, Index k) {
  const Trailing trailing(steps, k);
  return {trailing.cut(split_end), trailing.rest.end};
}

bool split_step(FactorSteps& steps, Index k) {
  const Trailing trailing(steps, k);
  const Range right = right_part(steps, k), left{trailing.rest.begin, right.begin};
  if (k == 0) prepare_rows(steps, k, right);

  update_beside(steps, k, right, {[&] { steps.start_rows(k, {trailing.next.begin, left.end}); }});
  steps.finish_rows(k);
  steps.update(k, trailing.next, Stream::urgent);
  steps.finish_updates(k);

  bool more = false;
  const auto start_next_rows = [&] {
    more = steps.finish_panel(k + 1);
    if (more) steps.start_rows(k + 1, right_part(steps, k + 1));
  };
  update_beside(steps, k, left, {[&] { steps.start_panel(k + 1); }, start_next_rows});
  steps.finish_rows(k + 1);
  return more;
}

}  // namespace

void run_schedule(Pipeline pipeline, FactorSteps& steps) {
  const auto step = pipeline == Pipeline::none        ? plain_step
                    : pipeline == Pipeline::lookahead ? lookahead_step
                    : pipeline == Pipeline::chunked   ? chunked_step
                                                      : split_step;
  steps.start_panel(0);
  bool more = steps.finish_panel(0);
  for (Index k = 0; more; ++k) {
    more = step(steps, k);
    steps.finish_updates(k);
  }
}

}  // namespace lytikos
