#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/metrics/link_scores.hpp>
#include <horo/models/baselines/link_baselines.hpp>
#include <horo/models/common/graph_picture.hpp>
#include <horo/models/embedding/point_model.hpp>
#include <horo/models/embedding/walks/relation_scores.hpp>
#include <horo/models/embedding/walks/walk_embedding.hpp>
#include <horo/models/embedding/walks/walk_pairs.hpp>

namespace horo {
namespace {

constexpr RelationDraws final_draws{1'000'000};
constexpr RelationDraws epoch_draws{50'000};
// For the baselines, and few enough for split.tsv to list them.
constexpr RelationDraws listed_draws{200'000, 10};

class WalkEmbedding final : public PointModel {
 public:
  WalkEmbedding(const Options& options, const ModelContext& context)
      : PointModel(options, context, {.negatives = options.integer("negatives")}) {}

  const Dataset& prepare(const Options& source) override {
    read_data(source, "a typed_network");
    if (types().size() == 0)
      throw InputError("{}: received '{}', expected a typed_network for this model", source.where("type"),
                       source.text("type"));
    source_.emplace(options(), graph().pairs, types());
    if (options().text("walk") != "meta_path" && !options().texts("meta_path").empty())
      context().data.log.warn(
          fmt::format("model.meta_path is not used, since model.walk is {}", options().text("walk")));
    warn_of_unvisited();
    Random random(context().data.seed, "weights");
    start(random);
    return data();
  }

  void train(Epoch& epoch) override { trainer().train(points(), *source_, epoch); }

  Metrics validate() override { return validation_scores(epoch_draws); }
  std::string monitored_metric() const override { return "val_auc"; }
  MetricDirections metric_directions() const override { return link_score_directions(); }
  std::vector<std::string> headline_metrics() const override { return {"test_auc", "auc"}; }

  Metrics evaluate() override {
    const PointSet table = scored_points();
    Metrics metrics = relation_aucs(table, training_pairs(final_draws)).metrics;
    metrics.merge(validation_scores(final_draws));
    metrics.merge(prefixed("test_", relation_aucs(table, test_pairs(final_draws)).metrics));
    return metrics;
  }

  Baselines baselines() override {
    const std::string prefix = prefix_of_scored_links(data());
    const bool is_held_out = !prefix.empty();
    const std::vector<RelationPairs> pairs = prefix == "test_" ? test_pairs(listed_draws)
                                             : is_held_out     ? validation_pairs(listed_draws)
                                                               : training_pairs(listed_draws);
    const std::string sample =
        data().test_non_links.empty()
            ? fmt::format(", against up to {} unlinked pairs for each link", listed_draws.for_each_link)
            : "";
    Baselines all{prefix + "auc",
                  "link",
                  prefixed(prefix, relation_aucs(scored_points(), pairs)),
                  {},
                  "Try more train.epochs, a larger model.dim or model.window, or `horo compare`, which tunes "
                  "the model and tries flat space"};
    for (const auto& [name, method, score] : link_heuristics(data()))
      all.methods.push_back({name, method + sample, prefixed(prefix, relation_aucs(score, pairs))});
    return all;
  }

  NonLinks non_links() const override {
    const auto unlinked_in = [](const std::vector<RelationPairs>& relations) {
      std::vector<Edge> pairs;
      for (const RelationPairs& relation : relations)
        pairs.insert(pairs.end(), relation.others.begin(), relation.others.end());
      return pairs;
    };
    return {unlinked_in(validation_pairs(listed_draws)), unlinked_in(test_pairs(listed_draws))};
  }

  std::vector<Picture> pictures(const Embedding& points) override {
    return {
        graph_picture(data(), points),
        {"relations", "Relations",
         "Each AUC compares a relation's links with unlinked pairs of the same two types.", relation_table()},
        {"types", "Types", "Self-guided walks visit rare types more often than uniform walks do.",
         type_table()}};
  }

  // Links that the run was trained on are not held out, so they are scored separately.
  Metrics evaluate_on(const Options& source) override {
    const MarkedPairs pairs = read_marked_pairs(
        TextInput::of_setting(source, "path", TextFormat::from(source)), graph(), context().data.log);
    const Adjacency given = graph().as_pairs(pairs.links);
    std::array<std::vector<Edge>, 2> unseen_and_seen;
    for (const Edge& link : one_way(given))
      unseen_and_seen.at(graph().pairs.contains(link) ? 1 : 0).push_back(link);
    const auto scores = [&](const std::vector<Edge>& links) {
      return relation_aucs(scored_points(), pairs_by_relation(types(), links, graph().pairs.with(given),
                                                              final_draws, pairs.non_links))
          .metrics;
    };
    Metrics metrics = scores(unseen_and_seen[1]);
    metrics.merge(prefixed("test_", scores(unseen_and_seen[0])));
    return metrics;
  }

 private:
  const Graph& graph() const { return data().graph; }
  const NodeTypes& types() const { return data().types; }

  static std::vector<Edge> one_way(const Adjacency& pairs) {
    std::vector<Edge> links = pairs.edges();
    std::erase_if(links, [](Edge edge) { return edge.from >= edge.to; });
    return links;
  }

  std::vector<RelationPairs> training_pairs(RelationDraws draws) const {
    return pairs_by_relation(types(), graph().links(), HeldOutLinks(data()).known_in_test, draws);
  }
  std::vector<RelationPairs> validation_pairs(RelationDraws draws) const {
    return pairs_by_relation(types(), one_way(data().validation), graph().pairs.with(data().validation),
                             draws);
  }
  std::vector<RelationPairs> test_pairs(RelationDraws draws) const {
    return pairs_by_relation(types(), one_way(data().test), HeldOutLinks(data()).known_in_test, draws,
                             data().test_non_links);
  }

  Metrics validation_scores(RelationDraws draws) const {
    if (data().validation.size() == 0) return {};
    return prefixed("val_", relation_aucs(scored_points(), validation_pairs(draws)).metrics);
  }

  void warn_of_unvisited() const {
    std::vector<std::string> missed;
    for (Index node = 0; node < graph().nodes(); ++node) {
      if (source_->visits()[node] == 0) missed.push_back(graph().names[node]);
    }
    if (missed.empty()) return;
    context().data.log.warn(fmt::format("walks do not reach {}, whose position will mean little: {}",
                                        counted(std::ssize(missed), "node"), listed(missed, 5)));
  }

  TextRows relation_table() {
    const Metrics metrics = evaluate();
    auto held_out = types().by_relation(one_way(data().test));
    TextRows rows{{"relation", "training links", "reconstruction AUC", "test links", "test AUC"}};
    const auto score = [&](const std::string& name) {
      return metrics.contains(name) ? fmt::format("{:.4f}", metrics.at(name)) : "";
    };
    for (const auto& [relation, links] : types().by_relation(graph().links())) {
      const std::string name = types().name_of(relation);
      rows.push_back(
          {fmt::format("{} – {}", types().names()[relation.first], types().names()[relation.second]),
           std::to_string(links.size()), score(name + "_auc"), std::to_string(held_out[relation].size()),
           score(fmt::format("test_{}_auc", name))});
    }
    return rows;
  }

  TextRows type_table() const {
    const std::vector<double> uniform = count_visits(Walker(graph().pairs, types(), Walker::Kind::uniform),
                                                     types(), graph().nodes(), options().integer("length"));
    const std::vector<double> once(graph().nodes(), 1);
    TextRows rows{
        {"type", "nodes", "fraction of the nodes", "fraction of these walks", "fraction of uniform walks"}};
    for (Index type = 0; type < types().size(); ++type)
      rows.push_back({types().names()[type], std::to_string(types().members(type).size())});
    for (const std::vector<double>* visits : {&once, &source_->visits(), &uniform}) {
      const double total = std::accumulate(visits->begin(), visits->end(), 0.0);
      for (Index type = 0; type < types().size(); ++type) {
        double own = 0;
        for (const Node node : types().members(type)) own += (*visits)[node];
        rows[type + 1].push_back(fmt::format("{:.1f}%", 100 * own / total));
      }
    }
    return rows;
  }

  std::optional<WalkPairs> source_;
};

}  // namespace

void register_walk_embedding(Registry& registry) {
  registry.add<ModelKind>(
      "walk_embedding",
      "One point for each node of a typed network, nearest to the nodes that it co-occurs with in walks.",
      PointModel::common_options() + WalkPairs::options(),
      [](const Options& options, const ModelContext& context) {
        return std::make_unique<WalkEmbedding>(options, context);
      });
}

}  // namespace horo
