#pragma once

#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/runs/query.hpp>

namespace horo::cli {

/// The names that a query is about, `width` to a row: those on the command line, or the rows of --file.
/// Throws, with its line, at a name that `points` lacks.
TextRows asked_names(const Invocation& call, const Query& points, Index width);

}  // namespace horo::cli
