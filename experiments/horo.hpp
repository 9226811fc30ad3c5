#pragma once

// All of Horo's public interface.
#include <horo/experiments/command_line.hpp>
#include <horo/experiments/compare/execution.hpp>
#include <horo/experiments/compare/summary.hpp>
#include <horo/experiments/experiment.hpp>
#include <horo/experiments/query.hpp>
#include <horo/experiments/run.hpp>
#include <horo/experiments/saved_run.hpp>
#include <horo/framework/autodiff/gradient_check.hpp>
#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/data/graph_dataset.hpp>
#include <horo/framework/data/table_dataset.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/geometry/manifold_laws.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/layers.hpp>
#include <horo/models/model.hpp>
#include <horo/optim/adam.hpp>
#include <horo/optim/schedule.hpp>
#include <horo/optim/sgd.hpp>
