// The task of giving each row one class.
#include <cmath>

#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/class_head.hpp>
#include <horo/models/common/class_loss.hpp>
#include <horo/models/prediction/calibration.hpp>
#include <horo/models/prediction/hierarchy_head.hpp>
#include <horo/models/prediction/task.hpp>
#include <horo/models/prediction/task_pictures.hpp>

namespace horo {
namespace {

class Classification final : public Task {
 public:
  Classification(const TableEncoding& encoding, const Options& options, const ModelContext& context)
      : Task(encoding, options, context), loss_(context.registry->make<LossKind>(options.section("loss"))) {}

  Targets targets_of(const Samples& samples) const override { return {encoding().class_numbers(samples)}; }

  void fit(const TableDataset& data, const Targets& all, const Options& source) override {
    if (outputs() < 2 || 2 * outputs() > data.samples.rows()) {
      throw InputError(
          "{}: received {} in {} ({}), expected at least 2 classes and 2 rows for each on average; "
          "is data.label the right column?{}",
          data.samples.path.string(), counted(outputs(), "class", "classes"),
          counted(data.samples.rows(), "row"), listed(encoding().classes, 5),
          parse_number(encoding().classes.back()) ? " The starter regressor predicts numbers." : "");
    }
    std::vector<double> counts(outputs());
    for (const Index row : data.split.train) ++counts[all.classes[row]];
    take_sizes(Tensor({outputs()}, counts));
    warn_of_labels(counts);
    if (is_imbalanced_ && weights_.empty())
      context().data.log.note(
          "one class has most of the rows, so the main score is the AUC; model.class_weights=balanced would "
          "predict the others more often");
    hierarchy_ = read_label_hierarchy(encoding(), source, context());
  }

  Archive save_setup() const override {
    Archive setup;
    setup.put("class_sizes", sizes_);
    if (hierarchy_) setup.put("hierarchy", hierarchy_->save());
    return setup;
  }

  void load_setup(const Archive& setup) override {
    take_sizes(setup.has("class_sizes") ? setup.tensor("class_sizes")
                                        : Tensor::full({outputs()}, 1, DType::float64));
    if (setup.has("hierarchy")) hierarchy_.emplace(setup.tensor("hierarchy"));
  }

  Index outputs() const override { return std::ssize(encoding().classes); }

  void add_layers(Sequential& network, const std::vector<Options>& layers) override {
    const std::string last = layers.empty() ? "" : layers.back().text("type");
    // On any other scores that loss has no minimum.
    if (options().section("loss").text("type") == "busemann" && last != "busemann")
      throw InputError("{}: received busemann, expected a busemann layer at the end of model.layers with it",
                       options().where("loss"));
    if (!hierarchy_ || options().number("hierarchy_weight") == 0) return Task::add_layers(network, layers);
    const bool ends_in_usual_head =
        (last == "mlr" || last == "prototype_scores") && !layers.back().has("dim");
    for (const Options& layer : std::span(layers).first(layers.size() - (ends_in_usual_head ? 1 : 0)))
      network.add(layer);
    if (network.gives_scores() && network.output().dim == outputs()) {
      throw InputError(
          "{}: received layers that end in class scores, expected mlr or no head, since the hierarchy places "
          "the classes; "
          "model.hierarchy_weight=0 keeps your head",
          options().where("layers"));
    }
    head_ = &dynamic_cast<const HierarchyHead&>(network.add<HierarchyHead>(*hierarchy_).back());
  }

  Tensor loss(const Tensor& outputs, const Targets& targets, const Pass& pass) const override {
    Tensor scores = outputs;
    if (!weights_.empty()) {
      // A loss is a mean over rows, so scaling each row's gradient weighs any of them.
      const Tensor weights({outputs.rows(), 1}, picked(weights_, targets.classes), outputs.dtype());
      scores = outputs.detach() + weights * (outputs - outputs.detach());
    }
    const Tensor loss = loss_(scores, targets.classes);
    return head_ == nullptr ? loss : loss + options().number("hierarchy_weight") * head_->distortion(pass);
  }

  void calibrate(const Tensor& outputs, const Targets& targets) override {
    if (options().flag("calibrate"))
      calibration_ = Calibration::fit(unweighted(outputs), log_prior(), targets.classes);
  }

  Archive save_state() const override {
    Archive state;
    if (options().flag("calibrate"))
      state.put("calibration", Tensor({2}, {calibration_.scale, calibration_.shift}));
    return state;
  }

  void load_state(const Archive& state) override {
    if (options().flag("calibrate"))
      calibration_ = {state.tensor("calibration").at(0), state.tensor("calibration").at(1)};
  }

  Tensor predictions(const Tensor& outputs) const override {
    return calibration_.apply(unweighted(outputs), log_prior());
  }

  Frame frame_of(const Tensor& logits) const override {
    Frame frame = class_predictions({}, encoding().classes, logits);
    if (!weights_.empty()) frame.columns.front().cells = picked(encoding().classes, argmax(weighted(logits)));
    return frame;
  }

  ItemScores scores(const Tensor& logits, const Targets& targets, bool complete) const override {
    const std::vector<Index>& labels = targets.classes;
    ItemScores scores = classification_scores(weighted(logits), labels);
    if (!weights_.empty()) scores.metrics["loss"] = cross_entropy(logits, labels).item();
    const std::vector<Index> predicted = argmax(weighted(logits));
    if (hierarchy_) scores.metrics.merge(hierarchy_->scores(predicted, labels));
    // Runs of release 0.1.0 keep the columns of their history.
    if (!complete && !options().flag("calibrate") && weights_.empty()) return scores;
    scores.merge(ClassProbabilities(logits, labels).scores());
    scores.metrics["balanced_accuracy"] = balanced_accuracy(predicted, labels);
    if (!complete) scores.metrics.erase("calibration_error");
    return scores;
  }

  std::vector<std::string> main_scores() const override {
    return is_imbalanced_ ? std::vector<std::string>{"auc", "accuracy"}
                          : std::vector<std::string>{"accuracy"};
  }

  MetricDirections directions() const override {
    MetricDirections directions = classification_directions();
    for (const char* name : {"auc", "average_precision", "hierarchical_precision", "hierarchical_recall"})
      directions[name] = Direction::maximise;
    for (const char* name : {"calibration_error", "mistake_distance"}) directions[name] = Direction::minimise;
    return directions;
  }

  std::vector<Baseline> baselines(const BaselineRows& rows) const override {
    const auto of = [](const BaselineRows::Part& part) {
      return ClassRows{part.features, part.targets.classes};
    };
    const ClassTask task{of(rows.train),
                         of(rows.validation),
                         of(rows.scored),
                         outputs(),
                         rows.prefix,
                         [&](const Tensor& logits, std::span<const Index> labels) {
                           return scores(logits, {{labels.begin(), labels.end()}}, true);
                         }};
    std::vector<Baseline> methods = rows.classifiers(task);
    methods.insert(methods.begin(), majority_baseline(task));
    return methods;
  }

  std::vector<std::string> warnings_about(const Metrics& scores, const Targets& tested) const override {
    if (!is_imbalanced_ || !scores.contains("test_auc")) return accuracy_warnings(scores, tested.classes);
    const auto rows = static_cast<double>(tested.classes.size());
    const auto common = static_cast<double>(std::ranges::count(tested.classes, argmax(sizes_).front()));
    const double standard_error = std::sqrt((rows + 1) / (12 * common * (rows - common)));
    if (scores.at("test_auc") <= 0.5 + 2 * standard_error)
      return {fmt::format("test_auc is {:.3f}, not clearly above the 0.5 of a guess", scores.at("test_auc"))};
    if (scores.at("test_balanced_accuracy") > 1.001 / static_cast<double>(outputs())) return {};
    return {
        "the predictions are no better than always naming the largest class; use the probabilities, or set "
        "model.class_weights=balanced"};
  }

  std::vector<Picture> pictures(const Tensor& logits, const Targets& targets,
                                std::string_view rows) const override {
    const std::vector<std::string>& names = encoding().classes;
    const ClassProbabilities probabilities(logits, targets.classes);
    std::vector<Index> ranked = probabilities.ranked_classes();
    std::ranges::stable_sort(ranked, std::greater{}, [&](Index label) { return sizes_.at(label); });
    std::vector<Picture> pictures{confusion_picture(names, argmax(weighted(logits)), targets.classes, rows)};
    if (const auto roc =
            roc_picture(names, ranked, [&](Index label) { return probabilities.ranking(label); }, rows))
      pictures.push_back(*roc);
    pictures.push_back(
        calibration_picture(probabilities.reliability(),
                            ranked.size() == 1 ? excerpt(names[ranked[0]]) : "their likeliest class", rows));
    return pictures;
  }

  std::pair<std::vector<std::string>, std::string> colours(const Samples& samples) const override {
    return {samples.labels, "its true label"};
  }

 private:
  void warn_of_labels(const std::vector<double>& counts) const {
    constexpr Index many = 25;
    const std::vector<std::string>& classes = encoding().classes;
    const Log& log = context().data.log;
    std::vector<Index> untrained = indices(outputs());
    std::erase_if(untrained, [&](Index label) { return counts[label] > 0; });
    if (!untrained.empty())
      log.warn("the split leaves these classes no training row, so they are not learned: " +
               listed(picked(classes, untrained), 6));
    const auto share_that = [&](const auto& holds) {
      return static_cast<double>(std::ranges::count_if(classes, holds)) / static_cast<double>(outputs());
    };
    if (outputs() >= many && share_that([](const std::string& label) {
                               return parse_number(label) && !parse_integer(label);
                             }) > 0.5)
      log.warn(
          "the labels look like measurements, and each is taken for a class; the starter regressor predicts "
          "numbers");
    if (outputs() >= many && share_that([](const std::string& label) {
                               return label.find_first_of(";|,") != std::string::npos;
                             }) > 0.5)
      log.warn(
          "the labels look like lists, and each is taken for one class; data.label_separator takes them "
          "apart");
  }

  void take_sizes(const Tensor& sizes) {
    constexpr double most_share = 0.7;
    const DeviceScope on_cpu(Device::cpu);
    sizes_ = sizes;
    // Runs of release 0.1.0 keep their main score.
    is_imbalanced_ = options().flag("calibrate") && max(sizes).item() >= most_share * sum(sizes).item();
    const std::vector<std::string> given = options().texts("class_weights");
    if (given == std::vector<std::string>{"none"}) return;
    const Tensor weights =
        given == std::vector<std::string>{"balanced"} ? 1 / clamp(sizes, 1, HUGE_VAL) : listed_weights(given);
    weights_ = (weights * sum(sizes) / dot(weights, sizes)).to_vector();
  }

  Tensor listed_weights(const std::vector<std::string>& given) const {
    std::vector<double> weights(given.size());
    std::ranges::transform(given, weights.begin(),
                           [](const std::string& text) { return parse_number(text).value_or(0); });
    if (std::ssize(weights) != outputs() ||
        !std::ranges::all_of(weights, [](double weight) { return weight > 0 && std::isfinite(weight); })) {
      throw InputError(
          "{}: received {}, expected none, balanced, or a list with a number above 0 for each of: {}",
          options().where("class_weights"), excerpt(listed(given)), listed(encoding().classes));
    }
    return {{outputs()}, weights};
  }

  Tensor log_prior() const {
    const Tensor logs = log(sizes_ + 1);
    return logs - mean(logs);
  }

  // A network that is trained with weights takes heavy classes for commoner than they are.
  Tensor unweighted(const Tensor& outputs) const {
    return weights_.empty() ? outputs : outputs - log_weights(outputs);
  }
  Tensor weighted(const Tensor& logits) const {
    return weights_.empty() ? logits : logits + log_weights(logits);
  }
  Tensor log_weights(const Tensor& like) const { return log(Tensor({like.width()}, weights_, like.dtype())); }

  ClassLoss loss_;
  /// The training rows of each class.
  Tensor sizes_;
  bool is_imbalanced_ = false;
  /// With a mean of 1 over the training rows; empty if there are none.
  std::vector<double> weights_;
  Calibration calibration_;
  std::optional<LabelHierarchy> hierarchy_;
  const HierarchyHead* head_ = nullptr;
};

}  // namespace

std::unique_ptr<Task> make_classification(const TableEncoding& encoding, const Options& options,
                                          const ModelContext& context) {
  return std::make_unique<Classification>(encoding, options, context);
}

std::vector<Option> classification_options() {
  return {
      {"loss", type::component(LossKind::name), "cross_entropy",
       "The training loss for one class to a row. The reported losses are always plain cross-entropy."},
      {"class_weights", type::one_or_several(type::text()), "none",
       "balanced, or a weight for each class in their order. They weigh the loss and the choice of a class, "
       "but not the probabilities."},
      {"calibrate", type::flag(), "false",
       "Whether probabilities are calibrated on the validation rows. It also makes the AUC the main score "
       "where one class has 70% of the rows."},
      {"hierarchy_weight", type::non_negative(), "1",
       "With a hierarchy of labels: how strongly it places the classes. At 0 it only scores the mistakes."}};
}

}  // namespace horo
