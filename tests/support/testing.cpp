#include "support/testing.hpp"

#include <iostream>
#include <numbers>
#include <sstream>

#include <horo/framework/core/environment.hpp>
#include <horo/framework/core/text.hpp>

namespace horo::testing {
namespace {

class CapturedStream {
 public:
  explicit CapturedStream(std::ostream& stream) : stream_(stream), original_(stream.rdbuf(text_.rdbuf())) {}
  ~CapturedStream() { stream_.rdbuf(original_); }
  CapturedStream(const CapturedStream&) = delete;
  CapturedStream& operator=(const CapturedStream&) = delete;
  std::string text() const { return text_.str(); }

 private:
  std::ostringstream text_;
  std::ostream& stream_;
  std::streambuf* original_;
};

Path test_folder() { return std::filesystem::canonical("/proc/self/exe").parent_path(); }

// cuda is the test device if that has been built, and no other library is named. HORO_TEST_DEVICE=cuda runs
// the whole suite there.
Device device_of_suite() {
  if (const Path library = test_folder() / "libhoro_test_device.so"; exists(library))
    setenv("HORO_CUDA_LIBRARY", library.c_str(), 0);  // NOLINT(concurrency-mt-unsafe): before main
  return environment("HORO_TEST_DEVICE") == "cuda" ? Device::cuda : Device::cpu;
}

const DeviceScope suite_device(device_of_suite());

}  // namespace

double relative_error(const Tensor& got, const std::vector<double>& want) {
  if (got.size() != std::ssize(want)) return INFINITY;
  double error = 0;
  double size = 0;
  for (Index i = 0; i < got.size(); ++i) {
    error = std::hypot(error, got.at(i) - want[i]);
    size = std::hypot(size, want[i]);
  }
  return size > 0 ? error / size : error;
}

double relative_error(const Tensor& got, const Tensor& want) {
  return got.shape() == want.shape() ? relative_error(got, want.to_vector()) : INFINITY;
}

Tensor vector_of(const std::vector<double>& values, DType dtype) {
  return {{std::ssize(values)}, values, dtype};
}

Random& test_random() {
  static std::map<std::string, Random> by_test;
  const std::string test = Catch::getResultCapture().getCurrentTestName();
  return by_test.try_emplace(test, 0, test).first->second;
}

Tensor random_tensor(const Shape& shape, double low, double high, DType dtype) {
  return Tensor::uniform(shape, low, high, test_random(), dtype);
}

// In polar form: Simpson's rule along the distance from the origin, with the areas of the coordinates' rings.
double integral_over_plane(const Manifold& manifold, Coordinates coordinates,
                           const std::function<Tensor(const Tensor&)>& log_density) {
  constexpr int rings = 400;
  constexpr int spokes = 200;
  constexpr double step = 0.025;
  const double root = std::sqrt(manifold.c());
  std::vector<double> vectors;
  std::vector<double> areas;
  for (int ring = 1; ring < rings; ++ring) {
    const double r = ring * step;
    double circle = r;
    if (root > 0 && coordinates == Coordinates::hyperboloid) circle = std::sinh(2 * root * r) / (2 * root);
    if (root > 0 && coordinates == Coordinates::ball)
      circle = std::tanh(root * r / 2) / (root * (1 + std::cosh(root * r)));
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const double angle = 2 * std::numbers::pi * spoke / spokes;
      vectors.insert(vectors.end(), {r * std::cos(angle), r * std::sin(angle)});
      areas.push_back(circle * (2 * std::numbers::pi / spokes) * step * (ring % 2 == 1 ? 4 : 2) / 3);
    }
  }
  return dot(exp(log_density(manifold.from_tangent(Tensor({std::ssize(areas), 2}, vectors)))),
             vector_of(areas))
      .item();
}

std::vector<double> ReferenceCase::numbers(const std::string& column) const {
  std::istringstream words(cells.at(column));
  return {std::istream_iterator<double>(words), std::istream_iterator<double>()};
}

Tensor ReferenceCase::matrix(const std::string& column, Index width, DType dtype) const {
  const Tensor values = vector(column, dtype);
  return values.view({values.size() / width, width});
}

std::vector<std::vector<std::string>> cells_of(const std::string& text) {
  RecordReader reader("text", text, {});
  std::vector<std::vector<std::string>> rows;
  for (Record record; reader.next(record);) rows.push_back(record.cells);
  return rows;
}

RunResult completed_run(const std::string& folder, std::vector<std::string> experiment_and_settings) {
  experiment_and_settings.insert(experiment_and_settings.begin(), {"run", "--force", "--out", folder});
  const Outcome outcome = horo_command(experiment_and_settings);
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  return RunResult::read(RunFolder{folder}.result());
}

Tensor numbers_of(const std::string& text, Index first) {
  const auto rows = cells_of(text);
  std::vector<double> numbers;
  for (const auto& row : std::span(rows).subspan(1)) {
    for (const std::string& cell : std::span(row).subspan(first))
      numbers.push_back(parse_number(cell).value());
  }
  return {{std::ssize(rows) - 1, std::ssize(rows[0]) - first}, numbers};
}

std::vector<ReferenceCase> reference_table(const std::string& name) {
  const auto rows = cells_of(read_file(reference_file(name + ".csv")));
  std::vector<ReferenceCase> cases(rows.size() - 1);
  for (std::size_t i = 1; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < rows[0].size(); ++j) cases[i - 1].cells[rows[0][j]] = rows[i][j];
  }
  REQUIRE(!cases.empty());
  return cases;
}

Scratch::Scratch() {
  std::string pattern = (std::filesystem::temp_directory_path() / "horo-test-XXXXXX").string();
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view contents) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  write_file(path_ / name, contents);
  return *this / name;
}

GradientCheck check_second_derivatives(const std::function<Tensor()>& function,
                                       const std::vector<Tensor>& inputs) {
  const auto gradients = [&](auto... create) {
    std::optional<Tape> own;
    if (Tape::current() == nullptr) own.emplace();
    for (const Tensor& input : inputs) input.track();
    std::vector<Tensor> parts = grad(sum(sin(function())) + 0 * sum(inputs[0]), inputs, create...);
    for (Tensor& part : parts) part = reshape(own ? part.detach() : part, {part.size()});
    return concatenate(parts, 0);
  };
  if (const double error = relative_error(gradients(Tape::create_graph), gradients()); !(error < 1e-11))
    return {false, error, fmt::format("the recorded gradient differs by {}", error)};
  return check_gradient([&] { return gradients(Tape::create_graph); }, inputs);
}

Path source_file(const std::string& name) {
  const std::string_view moved = environment("HORO_SOURCE_DIR");
  return Path(moved.empty() ? HORO_SOURCE_DIR : moved) / name;
}

std::string test_plugin(const std::string& name) {
  return test_folder() / fmt::format("lib{}_plugin.so", name);
}

Path reference_file(const std::string& name) { return source_file("tests/reference") / name; }

std::unique_ptr<Layer> built(const std::string& layer, const Space& input, const ManifoldPtr& manifold,
                             DType dtype) {
  LayerContext context{input, manifold, dtype, &test_random(), &registry(), 3, 3};
  context.on_graph = true;
  return registry().make<LayerKind>(registry().parse<LayerKind>(layer), context);
}

LayerExample example_of_layer(const std::string& name) {
  const std::map<std::string, LayerExample> examples{
      {"embedding", {{"rows=3"}, 1}},
      {"tangent", {{"layers=[linear, relu]"}}},
      {"residual", {{"layers=[{type: mobius_linear, dim: 5}]"}}},
      {"concatenate", {{"input=true", "branches=[mobius_linear, {type: lorentz_linear, dim: 2}]"}}},
      {"sequence", {{"steps=3", "layers=[exp_map, gru]", "pool=frechet"}, 6}},
      {"pixelwise", {{"layers=[mobius_linear]"}}},
      {"hyperbolic_conv", {{"channels=2", "stride=2"}}},
      {"hyperbolic_block", {{"channels=2", "stride=2"}}},
      {"gru", {{"bidirectional=true", "dim=2"}}},
      {"attention", {{"heads=2", "causal=true"}, 4}},
      {"transformer", {{"hidden=2"}, 3}},
      {"busemann", {{"learn=true"}}},
      {"sequential", {{"layers=[linear, exp_map, mlr]"}}}};
  return examples.contains(name) ? examples.at(name) : LayerExample();
}

ReadTable::ReadTable(const std::string& contents, const std::string& settings) {
  const Scratch scratch;
  const Options data = registry().parse<DataKind>(
      fmt::format("{{type: table, path: {}, {}}}", scratch.write("table", contents), settings));
  const auto say = [&](const std::string& text) { said += text + "\n"; };
  dataset.reset(dynamic_cast<TableDataset*>(
      registry().make<DataKind>(data, DataContext{0, f64, true, {say, say}}).release()));
}

std::vector<double> ReadTable::feature(const std::string& name) const {
  const std::vector<std::string> names = dataset->encoding.schema.feature_names();
  CAPTURE(names, name);
  REQUIRE(std::ranges::count(names, name) == 1);
  return take(dataset->samples.features, std::ranges::find(names, name) - names.begin(), 1).to_vector();
}

const Registry& registry() {
  static const Registry standard = standard_registry();
  return standard;
}

Outcome horo_command(const std::vector<std::string>& arguments, const Registry& with) {
  std::vector<const char*> argv{"horo"};
  for (const std::string& argument : arguments) argv.push_back(argument.c_str());
  const CapturedStream out(std::cout);
  const CapturedStream err(std::cerr);
  const int status = run_command_line(static_cast<int>(argv.size()), argv.data(), with);
  return {status, out.text(), err.text()};
}

std::unique_ptr<Layer> layer_calling(const LayerContext& context, Activation::Function action) {
  class Calling : public Layer {
   public:
    Calling(const LayerContext& context, Activation::Function action)
        : Layer(context), action_(std::move(action)) {}
    Tensor forward(const Tensor& x, const Pass& pass) override { return pass.training() ? action_(x) : x; }

   private:
    Activation::Function action_;
  };
  return std::make_unique<Calling>(context, std::move(action));
}

}  // namespace horo::testing
