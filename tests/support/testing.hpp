#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include <map>

#include <horo/horo.hpp>
#include <horo/more_layers.hpp>

namespace horo::testing {

inline constexpr DType f32 = DType::float32;
inline constexpr DType f64 = DType::float64;

/// ‖got - want‖ / ‖want‖, or ‖got‖ where `want` is zero. Infinite if the shapes differ. A list of
/// numbers has no shape, so it is compared with the elements in row-major order.
double relative_error(const Tensor& got, const std::vector<double>& want);
double relative_error(const Tensor& got, const Tensor& want);

Tensor vector_of(const std::vector<double>& values, DType dtype = f64);
/// Seeded, uniform, and different at each call within a test.
Tensor random_tensor(const Shape& shape, double low = -1, double high = 1, DType dtype = f64);
Random& test_random();

/// The integral of exp(log_density) over a plane, by the Lebesgue measure of these coordinates.
double integral_over_plane(const Manifold& manifold, Coordinates coordinates,
                           const std::function<Tensor(const Tensor&)>& log_density);

/// Compares the recorded gradient of a loss of `function` with the ordinary one, and its own gradient with
/// finite differences.
GradientCheck check_second_derivatives(const std::function<Tensor()>& function,
                                       const std::vector<Tensor>& inputs);

/// The message of the error of this kind that `action` throws; "(no error)" if it throws none.
template <class Kind = InputError, class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "(no error)";
}

/// One case of a table in tests/reference.
struct ReferenceCase {
  std::map<std::string, std::string> cells;

  std::vector<double> numbers(const std::string& column) const;
  double number(const std::string& column) const { return numbers(column).at(0); }
  Tensor vector(const std::string& column, DType dtype = f64) const {
    return vector_of(numbers(column), dtype);
  }
  Tensor matrix(const std::string& column, Index width, DType dtype = f64) const;
};
std::vector<ReferenceCase> reference_table(const std::string& name);

/// A file of the checkout, or of its copy in the folder that the variable HORO_SOURCE_DIR names.
Path source_file(const std::string& name);
/// A plugin that is built beside the tests.
std::string test_plugin(const std::string& name);
/// A file in tests/reference.
Path reference_file(const std::string& name);

/// A float64 layer from its YAML, with a default dimension of 3.
std::unique_ptr<Layer> built(const std::string& layer, const Space& input, const ManifoldPtr& manifold,
                             DType dtype = f64);

/// The KEY=VALUE settings and the input with which a layer of the registry is tested.
struct LayerExample {
  std::vector<std::string> settings;
  Index input_dim = 5;
};
LayerExample example_of_layer(const std::string& name);

/// A folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  std::string operator/(const std::string& name) const { return (path_ / name).string(); }
  std::string write(const std::string& name, std::string_view contents) const;

 private:
  Path path_;
};

/// A text as the source `table` reads it for a classifier in float64, with settings such as `test: 0`.
struct ReadTable {
  ReadTable(const std::string& contents, const std::string& settings = "");
  const TableDataset* operator->() const { return dataset.get(); }
  std::vector<double> feature(const std::string& name) const;

  /// The notes and warnings.
  std::string said;
  std::unique_ptr<TableDataset> dataset;
};

const Registry& registry();

/// A layer that applies `action` in training, and otherwise passes its input on.
std::unique_ptr<Layer> layer_calling(const LayerContext& context, Activation::Function action);

/// What the program did with some arguments.
struct Outcome {
  int status;
  std::string out;
  std::string err;
};
Outcome horo_command(const std::vector<std::string>& arguments, const Registry& with = registry());

/// Runs an experiment into `folder`, requires that it succeeds, and gives its result.
RunResult completed_run(const std::string& folder, std::vector<std::string> experiment_and_settings);
/// The numbers of a TSV text, from the column `first` on.
Tensor numbers_of(const std::string& text, Index first = 0);

/// The cells of a TSV or CSV text, header included.
std::vector<std::vector<std::string>> cells_of(const std::string& text);

}  // namespace horo::testing

#define CHECK_CLOSE(got, want, tolerance) CHECK(::horo::testing::relative_error(got, want) <= (tolerance))
#define CHECK_HAS(text, part)                            \
  do {                                                   \
    const std::string whole_text = fmt::to_string(text); \
    INFO(whole_text);                                    \
    CHECK(whole_text.find(part) != std::string::npos);   \
  } while (false)
#define CHECK_REFUSED(expression, part) \
  CHECK_HAS(::horo::testing::error_of([&] { static_cast<void>(expression); }), part)
#define CHECK_GRADIENT(expression, ...)                                                            \
  do {                                                                                             \
    const auto gradient_check = ::horo::check_gradient([&] { return expression; }, {__VA_ARGS__}); \
    INFO(#expression << ": " << gradient_check.message);                                           \
    CHECK(gradient_check.passed);                                                                  \
  } while (false)
#define CHECK_SECOND_DERIVATIVES(expression, ...)                                             \
  do {                                                                                        \
    const auto gradient_check =                                                               \
        ::horo::testing::check_second_derivatives([&] { return expression; }, {__VA_ARGS__}); \
    INFO(#expression << ": " << gradient_check.message);                                      \
    CHECK(gradient_check.passed);                                                             \
  } while (false)
