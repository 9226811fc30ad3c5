#pragma once

// The layers, geometries and distributions that horo.hpp leaves out. A program that says `using namespace
// horo` may have a LayerNorm, a Gru or an Attention of its own.
#include <horo/framework/distributions/spherical_cauchy.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/layers/euclidean/columns.hpp>
#include <horo/layers/manifold/busemann.hpp>
#include <horo/layers/manifold/hyperbolic_convolution.hpp>
#include <horo/layers/manifold/layer_norm.hpp>
#include <horo/layers/manifold/means.hpp>
#include <horo/layers/manifold/prototype_scores.hpp>
#include <horo/layers/sequence/attention.hpp>
#include <horo/layers/sequence/recurrent.hpp>
#include <horo/layers/sequence/sequences.hpp>
#include <horo/layers/sequence/transformer.hpp>
