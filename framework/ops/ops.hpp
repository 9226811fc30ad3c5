#pragma once

// Every differentiable op, and the means to write more.
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/comparison.hpp>
#include <horo/framework/ops/derivatives.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/ops/images.hpp>
#include <horo/framework/ops/indexing.hpp>
#include <horo/framework/ops/linear_algebra.hpp>
#include <horo/framework/ops/losses.hpp>
#include <horo/framework/ops/map.hpp>
#include <horo/framework/ops/products.hpp>
#include <horo/framework/ops/reduction.hpp>
#include <horo/framework/ops/row_op.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/framework/ops/softmax.hpp>
#include <horo/framework/ops/sparse.hpp>
