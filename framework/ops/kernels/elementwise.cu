#include <functional>

#include <horo/framework/device/compile.hpp>
#include <horo/framework/ops/kernels/elementwise.hpp>
#include <horo/framework/ops/kernels/functions.hpp>

namespace horo::functions {
namespace {

using namespace kernels;

template <std::size_t Inputs, class... Functions>
using CompileMaps =
    Compile<MapElements<Functions, float, Inputs>..., MapElements<Functions, double, Inputs>...>;

template <class... Functions>
using CompileWithBackward = std::pair<CompileMaps<1, Functions...>, CompileMaps<3, Backward<Functions>...>>;

template <class... Functions>
using CompileBroadcasts = Compile<MapBroadcast<Functions, float>..., MapBroadcast<Functions, double>...,
                                  MapBroadcast<Functions, Index>...>;

template <class From>
using CompileCasts = Compile<Cast<From, float>, Cast<From, double>, Cast<From, Index>, Cast<From, bool>>;

const CompileWithBackward<Exp, Expm1, Log, Log1p, Sqrt, Square, Pow, Abs, Floor, Clamp, Sin, Cos, Tan, Atan,
                          Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Relu, LeakyRelu, Elu>
    unary;
const CompileMaps<1, NormalCdf, NegatedMagnitude, ScaleAndShift, ZeroIfInfinite> of_one;
const CompileMaps<2, Sigmoid, Softplus> of_two;
const CompileMaps<3, Backward<Sigmoid>> of_three;
const CompileBroadcasts<std::plus<>, std::minus<>, std::multiplies<>, std::divides<>, std::less<>,
                        std::less_equal<>, std::equal_to<>, Choose<std::greater_equal<>>,
                        Choose<std::less_equal<>>, TakesFirst<std::greater_equal<>>,
                        TakesFirst<std::less_equal<>>>
    binary;
const std::tuple<CompileCasts<float>, CompileCasts<double>, CompileCasts<Index>, CompileCasts<bool>> casts;
const Compile<Where<float>, Where<double>, Where<Index>, Where<bool>, DropoutMask<float>, DropoutMask<double>>
    choices;

}  // namespace
}  // namespace horo::functions
