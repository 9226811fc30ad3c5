#pragma once

#include <horo/layers/activation.hpp>
#include <horo/layers/batch_norm.hpp>
#include <horo/layers/branches.hpp>
#include <horo/layers/convolution.hpp>
#include <horo/layers/coupling_flow.hpp>
#include <horo/layers/dropout.hpp>
#include <horo/layers/embedding_table.hpp>
#include <horo/layers/feature_clip.hpp>
#include <horo/layers/graph_convolution.hpp>
#include <horo/layers/gyro_batch_norm.hpp>
#include <horo/layers/gyroplanes.hpp>
#include <horo/layers/linear.hpp>
#include <horo/layers/logistic_regression.hpp>
#include <horo/layers/lorentz_linear.hpp>
#include <horo/layers/maps.hpp>
#include <horo/layers/mobius_linear.hpp>
#include <horo/layers/sequential.hpp>
#include <horo/layers/tangent.hpp>

namespace horo {

/// Part of `standard_registry`.
void register_layers(Registry& registry);

}  // namespace horo
