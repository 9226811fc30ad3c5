#include <unordered_map>

#include <horo/experiments/session/checkpoint.hpp>
#include <horo/experiments/session/starting_weights.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometries.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/layers/weights.hpp>

namespace horo {
namespace {

std::vector<WeightRule> weight_rules(const Options& train) {
  std::vector<WeightRule> rules;
  for (const Options& given : train.sections("weight_map")) {
    WeightRule& rule =
        rules.emplace_back(WeightRule{given.text("from"), given.has("to") ? given.text("to") : ""});
    for (const std::string& size : given.texts("reshape")) rule.reshape.push_back(*parse_integer(size));
    for (const std::string& axis : given.texts("permute"))
      rule.permute.push_back(static_cast<int>(*parse_integer(axis)));
    rule.holds_points = given.flag("points");
  }
  return rules;
}

// What a checkpoint knows beyond its tensors: the space of its points, and what their rows stand for.
class EarlierRun {
 public:
  EarlierRun(const Archive& checkpoint, const BuiltModel& built, const Registry& registry, const Log& log)
      : their_setup_(checkpoint.under("setup.")),
        setup_(built.model->save_setup()),
        manifold_(built.manifold),
        log_(log),
        their_manifold_(geometry_of(settings_in(checkpoint, "train.weights"), registry)) {
    for (const Parameter& curvature : curvatures_of(their_manifold_))
      checkpoint.load("model." + curvature.name, curvature.value);
    if (!same_space(*their_manifold_, *manifold_)) {
      log.note(fmt::format(
          "train.weights: they were trained in {}, and their points keep their direction and radius in {}",
          their_manifold_->description(), manifold_->description()));
    }
    if (setup_.has("classes") && their_setup_.has("classes") &&
        setup_.text("classes") != their_setup_.text("classes"))
      log.warn(
          fmt::format("train.weights: they were trained on other classes ({}), so a head that is loaded "
                      "starts with the wrong ones",
                      listed(their_setup_.texts("classes"), 6)));
    if (checkpoint.text("digest.data") == built.dataset->digest &&
        checkpoint.text("digest.split") != built.dataset->split_digest)
      log.warn(
          "train.weights: they were trained on another split of this data, and have seen what is now held "
          "out, so the scores will be too good; use that run's seed");
    if (const char* key = "columns.names"; !setup_.has("word_dim") && setup_.has(key) &&
                                           their_setup_.has(key) &&
                                           setup_.text(key) != their_setup_.text(key))
      log.warn(fmt::format(
          "train.weights: they were trained on other columns ({}), and features are matched by position",
          listed(their_setup_.texts(key), 6)));
    // Bins and the order of many categories follow from the rows.
    if ((!setup_.under("encoder.").empty() || !their_setup_.under("encoder.").empty()) &&
        checkpoint.text("digest.data") != built.dataset->digest)
      log.warn(
          "train.weights: they were trained on other rows, whose bins and categories may not match these; "
          "model.encode_columns=never in both runs makes the weights fit");
  }

  Tensor adapted(const Parameter& target, const std::string& stored_name, const Tensor& stored) const {
    const bool changes_space =
        target.value.manifold() == manifold_ && !same_space(*their_manifold_, *manifold_);
    const Tensor value =
        cast(changes_space ? manifold_->from_tangent(their_manifold_->to_tangent(stored)) : stored,
             target.value.dtype());
    return setup_.has(key_of_rows(target.name)) && their_setup_.has(key_of_rows(stored_name)) &&
                   value.rank() == target.value.rank() && value.width() == target.value.width()
               ? rows_by_name(target, their_setup_.texts(key_of_rows(stored_name)), value)
               : value;
  }

 private:
  // The entry of a setup that names a parameter's rows. Those of an embedding are the graph's nodes.
  static std::string key_of_rows(const std::string& parameter) {
    return parameter == "points" || parameter == "log_gains" ? "names" : "rows." + parameter;
  }

  Tensor rows_by_name(const Parameter& target, const std::vector<std::string>& their_names,
                      const Tensor& value) const {
    std::unordered_map<std::string_view, Index> their_row;
    for (Index row = 0; row < std::ssize(their_names); ++row) their_row[their_names[row]] = row;
    const std::vector<std::string> names = setup_.texts(key_of_rows(target.name));
    std::vector<Index> from;
    std::vector<Index> to;
    for (Index row = 0; row < std::ssize(names); ++row) {
      if (const auto found = their_row.find(names[row]); found != their_row.end()) {
        from.push_back(found->second);
        to.push_back(row);
      }
    }
    (to.empty() ? log_.warn : log_.note)(fmt::format("train.weights: {} of the {} of {} were found by name",
                                                     fmt::group_digits(to.size()),
                                                     counted(std::ssize(names), "row"), target.name));
    Tensor rows = target.value.clone();
    scatter_rows(rows, to, gather_rows(value, from));
    return rows;
  }

  Archive their_setup_;
  Archive setup_;
  ManifoldPtr manifold_;
  Log log_;
  ManifoldPtr their_manifold_;
};

}  // namespace

void load_starting_weights(const BuiltModel& built, const Registry& registry, const Log& log) {
  const Options train = built.experiment.section("train");
  if (!train.has("weights")) {
    if (train.sections("weight_map").empty()) return;
    throw InputError("{}: received rules without train.weights, expected both", train.where("weight_map"));
  }
  const Path path = train.path("weights");
  try {
    const Archive file =
        is_directory(path) ? read_checkpoint({path}, registry, log) : Archive::read_any(path);
    std::optional<EarlierRun> run;
    AdaptWeight adapt;
    if (!file.is_foreign() && file.has("config"))
      adapt = std::bind_front(&EarlierRun::adapted, &run.emplace(file, built, registry, log));
    // The curvature is a setting, and what an embedding keeps for its sampling belongs to its own graph.
    Archive state = built.model->save_state();
    const Archive sampling = state.under("sampling.");
    const auto is_no_weight = [](const std::string& name) {
      return name == "curvature" || name.starts_with("curvature.") || name.starts_with("sampling.");
    };
    Archive source = run ? file.under("model.") : file;
    source.erase_if(is_no_weight);
    state.erase_if(is_no_weight);
    const auto [loaded, missing, unused] =
        copy_weights(source, state, built.model->parameters(), weight_rules(train), adapt);
    state.put_all("sampling.", sampling);
    built.model->load_state(state);
    log.note(fmt::format("train.weights: loaded {} from {}", counted(std::ssize(loaded), "tensor"),
                         path.filename().string()));
    if (!missing.empty()) log.warn("train.weights: missing, so these start afresh: " + listed(missing));
    if (!unused.empty()) log.warn("train.weights: unused: " + listed(unused));
  } catch (const InputError& error) {
    throw InputError("{}: {}", train.where("weights"), error.what());
  }
}

}  // namespace horo
