#include <algorithm>
#include <array>
#include <cmath>
#include <list>

#include <horo/experiments/session/geometry_search.hpp>
#include <horo/experiments/session/starting_weights.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/training/training_loop.hpp>
#include <horo/framework/core/stopwatch.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/geometry/geometry_kind.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

// The type and the dimension of each factor.
using Signature = std::vector<std::pair<std::string, Index>>;

// Simplest first. In one dimension, hyperbolic space is flat.
std::vector<Signature> signatures_of(Index dim) {
  const std::string flat = "euclidean";
  const std::string ball = "poincare";
  const std::string round = "sphere";
  const Index half = dim / 2;
  const Index rest = dim - half;
  std::vector<Signature> all{{{flat, dim}},
                             {{ball, dim}},
                             {{round, dim}},
                             {{ball, rest}, {round, half}},
                             {{ball, rest}, {ball, half}},
                             {{round, rest}, {round, half}},
                             {{ball, rest}, {flat, half}},
                             {{round, rest}, {flat, half}}};
  // With room for three factors, those replace the flat ones, which a weakly curved factor comes close to.
  if (const Index third = dim / 3; third > 1) {
    all.resize(all.size() - 2);
    for (const std::string& last : {round, ball})
      all.push_back({{ball, dim - 2 * third}, {ball, third}, {last, third}});
  }
  std::erase_if(all, [&](const Signature& signature) {
    return std::ranges::any_of(
        signature, [&](const auto& factor) { return factor.second < (factor.first == ball ? 2 : 1); });
  });
  return all;
}

std::string title_of(const Signature& signature) {
  std::vector<std::string> parts;
  parts.reserve(signature.size());
  for (const auto& [type, dim] : signature) parts.push_back(fmt::format("{} {}", type, dim));
  return fmt::format("{}", fmt::join(parts, " × "));
}

Options with_signature(const Options& experiment, const Signature& signature, const Registry& registry) {
  const Options asked = experiment.section("geometry");
  std::vector<std::string> factors;
  factors.reserve(signature.size());
  for (const auto& [type, dim] : signature) {
    const std::string curvature =
        type == "sphere" ? fmt::format("k: {:g}", asked.number("c") / 10) : "c: " + asked.text("c");
    factors.push_back(fmt::format("{{type: {}, {}, learn_c: {}{}}}", type, curvature, asked.text("learn_c"),
                                  signature.size() > 1 ? fmt::format(", dim: {}", dim) : ""));
  }
  Config settings = experiment.config();
  settings.set("geometry", parse_yaml(factors.size() == 1 ? factors.front()
                                                          : fmt::format("{{type: product, factors: [{}]}}",
                                                                        fmt::join(factors, ", ")),
                                      {}));
  return check_experiment(std::move(settings), registry);
}

bool asks_for_search(const Options& experiment) {
  if (experiment.text("geometry") != searched_geometry) return false;
  const std::string& model = experiment.text("model");
  if (is_one_of(model, {"classifier", "regressor", "graph", "vae", "distances"}) ||
      (model == "graph_embedding" && experiment.text("data") == "network"))
    return true;
  throw InputError(
      "{}: received auto for the model {} on the data {}, expected a geometry; auto serves classifier, "
      "regressor, network, graph, "
      "vae and distances, and `horo compare` tries geometries on any other",
      experiment.section("geometry").where("type"), model, experiment.text("data"));
}

// One signature in training.
struct Contender {
  Contender(Signature own, const Options& experiment, const Registry& registry, const Observer& observer,
            const std::shared_ptr<std::unique_ptr<Dataset>>& first_read)
      : signature(std::move(own)),
        built(with_signature(experiment, signature, registry), registry, observer.log, first_read) {
    built.prepare();
    load_starting_weights(built, registry, {});
    loop.emplace(built, registry, Observer{.log = {}, .stop = observer.stop});
  }

  void train_to(Index epochs) {
    const Stopwatch watch;
    while (!loop->finished() && loop->training().epochs_done < epochs) loop->run_epoch();
    seconds += watch.seconds();
  }

  // Of the epoch that the run would keep.
  const Metrics& scores() const { return loop->history().epochs.at(loop->best_epoch() - 1); }

  // Flat space is simpler than curved, and that than a product.
  int complexity() const { return signature.size() > 1 ? 2 : signature.front().first == "euclidean" ? 0 : 1; }

  Signature signature;
  BuiltModel built;
  std::optional<TrainingLoop> loop;
  double seconds = 0;
};

class Halving {
 public:
  Halving(const Options& experiment, const Registry& registry, const Observer& observer)
      : log_(observer.log) {
    for (const Signature& signature : signatures_of(experiment.section("model").integer("dim"))) {
      try {
        // The first says what there is to say of the data.
        left_.emplace_back(signature, experiment, registry,
                           Observer{.log = left_.empty() ? log_ : Log(), .stop = observer.stop}, first_read_);
      } catch (const InputError& refusal) {
        if (!*first_read_) throw;
        leave_out(signature, refusal);
      }
    }
    require_some_left();
    const Contender& first = left_.front();
    const Metrics validation = first.built.model->validate();
    directions_ = first.built.model->metric_directions();
    metric_ = selection_metric(first.built.model->headline_metrics().front(), validation, *first.built.model);
    if (!validation.contains(metric_) || first.loop->last_epoch() == 0)
      throw InputError("{}: received auto with {}, expected some, to choose a geometry by",
                       experiment.section("geometry").where("type"),
                       first.loop->last_epoch() == 0 ? "no epochs" : "no validation data");
    // A run that stops early takes about this long.
    const Index patience = experiment.section("train").integer("patience");
    horizon_ = patience > 0 ? std::min(first.loop->last_epoch(), 3 * patience / 2) : first.loop->last_epoch();
  }

  SearchedExperiment run() {
    // With the winner's remaining epochs, the rounds add up to two runs.
    for (const Index kept : {4, 2, 1}) {
      const Index epochs = std::max<Index>(1, horizon_ / (4 * kept));
      train_all_to(epochs);
      left_.sort([&](const Contender& a, const Contender& b) { return cost_of(a) < cost_of(b); });
      record_round(epochs);
      while (std::ssize(left_) > kept) left_.pop_back();
    }
    const Contender& winner = left_.front();
    RunResult::GeometrySearch search{metric_, ranking_};
    search.text = fmt::format("geometry.type=auto chose {}", ranking_.front().signature);
    if (ranking_.size() > 1) {
      search.margin = sign_of(metric_) * ranking_[1].score - sign_of(metric_) * ranking_[0].score;
      search.text += fmt::format(": {} {} against {} for {}, a margin of {:.2g} after {}{}", metric_,
                                 score_text(ranking_[0].score), score_text(ranking_[1].score),
                                 ranking_[1].signature, search.margin, counted(ranking_[1].epochs, "epoch"),
                                 search.margin < 0 ? ", too little to prefer the more complex" : "");
    }
    search.text += ".";
    return {winner.built.experiment, search, winner.loop->checkpoint(), winner.seconds, first_read_};
  }

 private:
  double sign_of(const std::string& metric) const { return lower_is_better(metric, directions_) ? 1 : -1; }

  // A product holds its factors, and a curved space holds flat space at a small scale. So by distortion,
  // which has no held-out data to punish it, the more complex must be clearly better. The monitored score
  // breaks ties.
  std::pair<double, double> cost_of(const Contender& contender) const {
    constexpr double relative_handicap = 0.02;
    // For a curved space and for a product. The first only settles ties between exact fits.
    constexpr std::array least_handicaps{0.0, 1e-5, 5e-4};
    const Metrics& scores = contender.scores();
    const double score = scores.at(metric_);
    const int complexity = contender.complexity();
    const double handicap =
        metric_ == "distortion" ? complexity * relative_handicap * score + least_handicaps.at(complexity) : 0;
    const std::string monitored = contender.built.model->monitored_metric();
    return {sign_of(metric_) * score + handicap,
            scores.contains(monitored) ? sign_of(monitored) * scores.at(monitored) : 0};
  }

  void leave_out(const Signature& signature, const Error& reason) {
    log_.note(fmt::format("geometry.type=auto leaves out {}: {}", title_of(signature), reason.what()));
    if (!first_failure_) first_failure_ = std::current_exception();
  }

  void require_some_left() const {
    if (left_.empty()) std::rethrow_exception(first_failure_);
  }

  void train_all_to(Index epochs) {
    left_.remove_if([&](Contender& contender) {
      try {
        contender.train_to(epochs);
        return false;
      } catch (const NumericalError& failure) {
        leave_out(contender.signature, failure);
      } catch (const InputError& refusal) {
        leave_out(contender.signature, refusal);
      }
      std::erase_if(ranking_,
                    [&](const auto& ranked) { return ranked.signature == title_of(contender.signature); });
      return true;
    });
    require_some_left();
  }

  // Those that are left come before those that were dropped earlier.
  void record_round(Index epochs) {
    ranking_.resize(std::max(ranking_.size(), left_.size()));
    std::vector<std::string> parts;
    for (const Contender& contender : left_) {
      auto& entry = ranking_[parts.size()] = {title_of(contender.signature), contender.scores().at(metric_),
                                              contender.loop->training().epochs_done};
      parts.push_back(fmt::format("{} ({})", entry.signature, score_text(entry.score)));
    }
    log_.note(fmt::format("{} after {}: {}", metric_, counted(epochs, "epoch"), fmt::join(parts, ", ")));
  }

  Log log_;
  std::shared_ptr<std::unique_ptr<Dataset>> first_read_ = std::make_shared<std::unique_ptr<Dataset>>();
  /// A list, since a loop refers to its model.
  std::list<Contender> left_;
  std::vector<RunResult::GeometrySearch::Candidate> ranking_;
  std::exception_ptr first_failure_;
  std::string metric_;
  MetricDirections directions_;
  Index horizon_ = 0;
};

}  // namespace

SearchedExperiment with_geometry_chosen(const Options& experiment, const Registry& registry,
                                        const Observer& observer) {
  if (!asks_for_search(experiment)) return {experiment};
  return Halving(experiment, registry, observer).run();
}

Options with_geometry_assumed(const Options& experiment, const Registry& registry) {
  return asks_for_search(experiment) ? with_signature(experiment, {{"poincare", 0}}, registry) : experiment;
}

}  // namespace horo
