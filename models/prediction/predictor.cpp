#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/ops/shape.hpp>
#include <horo/models/prediction/predictor.hpp>

namespace horo {
namespace {

// Signed, as an archive holds them.
std::vector<Index> digests_of(const Samples& samples) {
  const std::vector<std::uint64_t> digests = samples.digests(indices(samples.rows()));
  return {digests.begin(), digests.end()};
}

}  // namespace

Predictor::Predictor(const Options& options, const ModelContext& context)
    : TableModel(options, context.needing_labels().taking_sparse_rows(), options.integer("dim")) {
  make_task();
}

// It is made again once the encoding is known, which may say that a row has several labels.
void Predictor::make_task() {
  const auto make = context().data.needs_numeric_labels ? make_regression
                    : encoding().has_label_sets()       ? make_multi_label
                                                        : make_classification;
  task_ = make(encoding(), options(), context());
}

const Dataset& Predictor::prepare(const Options& source) {
  read_data(source);
  make_task();
  targets_ = task_->targets_of(data().samples);
  task_->fit(data(), targets_, source);
  held_out();  // refuses unknown test labels before training
  fit_setup(source);
  build();
  inputs_ = inputs_of(data().samples);
  return data();
}

Archive Predictor::save_setup() const {
  Archive setup = TableModel::save_setup();
  setup.put_all("task.", task_->save_setup());
  setup.put_all("refit.", refit_);
  return setup;
}

void Predictor::load_setup(const Archive& setup) {
  load_encoding(setup);
  make_task();
  task_->load_setup(setup.under("task."));
  refit_ = setup.under("refit.");
  build();
}

Archive Predictor::save_state() const {
  Archive state = TableModel::save_state();
  state.put_all("task.", task_->save_state());
  return state;
}

void Predictor::load_state(const Archive& state) {
  TableModel::load_state(state);
  task_->load_state(state.under("task."));
}

void Predictor::build_layers(const Space& input) {
  network_ = own("layers", std::make_unique<Sequential>(layer_context(input, task_->outputs())));
  task_->add_layers(*network_, options().sections("layers"));
}

void Predictor::train(Epoch& epoch) {
  const std::vector<Index> train = trains_on_all_rows_ ? indices(data().samples.rows()) : data().split.train;
  const auto batch_loss = [&](std::span<const Index> batch, const Pass& pass) {
    const std::vector<Index> rows = picked(train, batch);
    return penalised(
        task_->loss(network_->forward(inputs_.encode(rows, pass), pass), targets_.at(rows), pass));
  };
  inputs_.lengths.empty() ? epoch.train_on_batches(std::ssize(train), batch_loss)
                          : epoch.train_on_batches_by_length(picked(inputs_.lengths, train), batch_loss);
}

Metrics Predictor::validate() {
  const std::vector<Index>& rows = data().split.validation;
  if (rows.empty() || trains_on_all_rows_) return {};
  const Tensor outputs = outputs_of(inputs_, rows);
  const Targets targets = targets_.at(rows);
  const DeviceScope on_cpu(Device::cpu);
  task_->calibrate(outputs, targets);
  return prefixed("val_", scores_of(predictions_of(outputs), targets, false).metrics);
}

Metrics Predictor::evaluate() {
  Metrics metrics;
  for (const auto& [prefix, rows] :
       {std::pair{"train_", &data().split.train}, {"val_", &data().split.validation}}) {
    if (!rows->empty())
      metrics.merge(prefixed(
          prefix, scores_of(predictions_of(outputs_of(inputs_, *rows)), targets_.at(*rows)).metrics));
  }
  if (const HeldOut held = held_out(); held.is_test)
    metrics.merge(prefixed("test_", scores_of(predictions_of(held), held.targets).metrics));
  return metrics;
}

Predictor::HeldOut Predictor::held_out() const {
  if (const std::optional<Samples>& own_file = data().test_samples)
    return {*own_file, indices(own_file->rows()), task_->targets_of(*own_file), true};
  const Split& split = data().split;
  const std::vector<Index>& rows = split.test.empty() ? split.validation : split.test;
  return {data().samples, rows, targets_.at(rows), !split.test.empty()};
}

Baselines Predictor::baselines() {
  const HeldOut held = held_out();
  if (held.rows.empty()) return {};
  const auto part = [&](const std::vector<Index>& rows) {
    return BaselineRows::Part{features_for_baselines(data().samples).subset(rows), targets_.at(rows)};
  };
  const BaselineRows rows{part(data().split.train),
                          part(data().split.validation),
                          {features_for_baselines(held.samples).subset(held.rows), held.targets},
                          held.is_test ? "test_" : "val_",
                          [&](const ClassTask& task) { return plain_classifiers(task, held); }};
  const ItemScores own = prefixed(rows.prefix, scores_of(predictions_of(held), held.targets));
  return {headline_among(*this, own.metrics), "row", own, task_->baselines(rows), advice()};
}

std::vector<std::string> Predictor::warnings_about(const Metrics& scores) const {
  return task_->warnings_about(scores, held_out().targets);
}

std::vector<std::string> Predictor::headline_metrics() const {
  std::vector<std::string> names;
  for (const char* prefix : {"test_", "val_", "train_"}) {
    for (const std::string& name : task_->main_scores()) names.push_back(prefix + name);
  }
  return names;
}

std::vector<Picture> Predictor::pictures(const Embedding& points) {
  auto [colours, meaning] = task_->colours(data().samples);
  std::vector<Picture> pictures{
      {"embedding", "The input of the last layer",
       fmt::format("Each point is a row of the table, in the colour of {}.", meaning),
       Scatter{points, std::move(colours)}}};
  if (const HeldOut held = held_out(); !held.rows.empty())
    std::ranges::move(
        task_->pictures(predictions_of(held), held.targets, held.is_test ? "test" : "validation"),
        std::back_inserter(pictures));
  return pictures;
}

bool Predictor::train_on_all_rows() { return trains_on_all_rows_ = true; }

void Predictor::adopt_refit(const Archive& state) {
  trains_on_all_rows_ = false;
  std::vector<Index> digests = digests_of(data().samples);
  if (data().test_samples) std::ranges::copy(digests_of(*data().test_samples), std::back_inserter(digests));
  std::ranges::sort(digests);
  refit_ = state;
  refit_.put("scored_rows", Tensor::of_indices(digests));
}

Archive Predictor::exchange_weights(const Archive& weights) {
  Archive own = TableModel::save_state();
  for (const Parameter& curvature : curvatures_of(context().manifold)) {
    if (!weights.has(curvature.name)) continue;
    own.put(curvature.name, curvature.value);
    weights.load(curvature.name, curvature.value);
  }
  TableModel::load_state(weights);
  return own;
}

// The run's own rows keep the model that was scored, so that a held-out row is never predicted by a model
// that has seen its label.
Tensor Predictor::predictions_for_new_data(const Samples& samples) {
  if (refit_.empty()) return predictions_of(samples);
  const std::vector<Index> scored = refit_.tensor("scored_rows").to_indices();
  const std::vector<Index> digests = digests_of(samples);
  std::vector<Index> new_rows = indices(samples.rows());
  std::erase_if(new_rows, [&](Index row) { return std::ranges::binary_search(scored, digests[row]); });
  const Inputs inputs = inputs_of(samples);
  const Tensor outputs = outputs_of(inputs, indices(samples.rows()));
  if (new_rows.empty()) return predictions_of(outputs);

  const Archive own = exchange_weights(refit_);
  Tensor refitted;
  try {
    refitted = outputs_of(inputs, new_rows);
  } catch (...) {
    exchange_weights(own);
    throw;
  }
  exchange_weights(own);
  const DeviceScope on_cpu(Device::cpu);
  scatter_rows(outputs, new_rows, refitted);
  return predictions_of(outputs);
}

Metrics Predictor::evaluate_on(const Options& source) {
  const Samples samples = read_other(source, Labels::required);
  return prefixed("test_", scores_of(predictions_for_new_data(samples), task_->targets_of(samples)).metrics);
}

Embedding Predictor::transform(const Options& source) {
  const Samples samples = read_other(source, Labels::ignored);
  return embedding_of(samples, inputs_of(samples));
}

Frame Predictor::predict(const Options& source) {
  const Samples samples = read_other(source, Labels::ignored);
  const Tensor predictions = predictions_for_new_data(samples);
  const DeviceScope on_cpu(Device::cpu);
  Frame frame = task_->frame_of(predictions);
  frame.row_names = samples.all_names();
  return frame;
}

double Predictor::loss_on(const Samples& samples, const Targets& targets) const {
  return scores_of(predictions_of(samples), targets, false).metrics.at("loss");
}

// In batches, so that the activations of only one are in memory. Long rows make a batch smaller.
Tensor Predictor::infer(Index layers, const Inputs& inputs, std::vector<Index> rows) const {
  constexpr Index most_rows = 256;
  constexpr Index most_steps = 8192;
  const auto length_of = [&](Index row) { return inputs.lengths.empty() ? 1 : inputs.lengths[row]; };
  std::vector<Index> order = indices(std::ssize(rows));
  std::ranges::stable_sort(order, std::greater{}, [&](Index position) { return length_of(rows[position]); });
  rows = picked(rows, order);
  std::vector<Tensor> parts;
  for (std::span<const Index> rest = rows; !rest.empty(); rest = rest.subspan(parts.back().rows())) {
    const Index count =
        std::min({std::ssize(rest), most_rows, divide_up(most_steps, length_of(rest.front()))});
    parts.push_back(network_->forward_through(layers, inputs.encode(rest.first(count), {}), {}));
  }
  Tensor outputs = concatenate(parts, 0);
  if (!inputs.lengths.empty()) scatter_rows(outputs, order, outputs.clone());
  return outputs;
}

// Scores take many small ops and sorts, which are work for the host.
Tensor Predictor::outputs_of(const Inputs& inputs, std::vector<Index> rows) const {
  return infer(network_->size(), inputs, std::move(rows)).to(Device::cpu);
}

Tensor Predictor::predictions_of(const Tensor& outputs) const {
  const DeviceScope on_cpu(Device::cpu);
  return task_->predictions(outputs);
}

Tensor Predictor::predictions_of(const Samples& samples) const {
  return predictions_of(outputs_of(inputs_of(samples), indices(samples.rows())));
}

Tensor Predictor::predictions_of(const HeldOut& held) const {
  return data().test_samples ? predictions_of(held.samples) : predictions_of(outputs_of(inputs_, held.rows));
}

ItemScores Predictor::scores_of(const Tensor& predictions, const Targets& targets, bool complete) const {
  const DeviceScope on_cpu(Device::cpu);
  return task_->scores(predictions, targets, complete);
}

Embedding Predictor::embedding_of(const Samples& samples, const Inputs& inputs) const {
  return {samples.all_names(), infer(network_->size() - 1, inputs, indices(samples.rows()))};
}

std::vector<Option> network_options() {
  Option dim = dim_option("The dimension of layers that do not set their own.");
  dim.fallback = "64";
  return {layers_option("The layers. A head is added unless the last is an mlr or linear layer with one "
                        "output for each class or target."),
          dim};
}

}  // namespace horo
