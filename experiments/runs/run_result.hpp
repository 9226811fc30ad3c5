#pragma once

#include <optional>
#include <set>

#include <horo/framework/core/index.hpp>
#include <horo/framework/io/files.hpp>
#include <horo/framework/metrics/metrics.hpp>
#include <horo/models/picture.hpp>

namespace horo {

/// A model against the best of its plain methods.
struct Verdict {
  std::string metric;
  std::string baseline;
  /// The model's score minus the method's, and its 95% interval by a paired bootstrap over this many items.
  double difference = 0;
  double interval_low = 0;
  double interval_high = 0;
  Index items = 0;
  /// "better", "worse" or "no clear difference", and the sentence that says so.
  std::string finding = {};
  std::string text = {};
};

/// The contents of result.json; docs/runs.md explains each field.
struct RunResult {
  /// "running", "completed", "interrupted" or "failed".
  std::string status = "running";
  std::string error;
  std::string model;
  std::string geometry;
  double c = 0;
  /// Whether the rows of embedding.tsv are points of that geometry, and not plain vectors.
  bool embeds_points = false;
  /// The c of those points, which a layer may have changed.
  double embedding_c = 0;
  Metrics metrics;
  /// The name of the main metric.
  std::string headline;
  Index parameters = 0;
  Index epochs = 0;
  /// The epoch whose parameters gave the metrics.
  Index best_epoch = 0;

  double train_seconds = 0;
  double total_seconds = 0;
  double examples_per_second = 0;
  int threads = 1;
  int ranks = 1;
  bool lock_free = false;

  Index clamped_points = 0;
  double largest_radius = 0;
  bool c_hit_bound = false;

  std::string data_digest;
  std::string split_digest;
  std::set<std::string> plugin_builds;
  /// The metric directions that the model declares. Runs of release 0.1.0 have none.
  MetricDirections directions = {};
  /// What the run said of its input, and every warning that it gave. Runs of release 0.1.0 have none.
  std::vector<std::string> input = {};
  std::vector<std::string> warnings = {};
  /// The scores of plain methods, and what each method is, by its name.
  std::map<std::string, Metrics> baselines = {};
  std::map<std::string, std::string> baseline_methods = {};
  std::optional<Verdict> verdict = std::nullopt;
  /// "cpu" or "cuda", and then the name of the GPU.
  std::string device = "cpu";
  std::string gpu = {};

  /// A factor of the product that the embedding lies in, with its columns in embedding.tsv.
  struct Factor {
    std::string type;
    Index dim = 0;
    /// k, which is -c; 0 for a geometry without a constant curvature.
    double curvature = 0;
    std::vector<std::string> columns = {};
  };
  std::vector<Factor> factors = {};

  /// What geometry.type=auto tried, best first, and the sentence that says what it chose.
  struct GeometrySearch {
    struct Candidate {
      /// Such as "poincare 5 × sphere 5".
      std::string signature;
      /// Its score when it was last judged, and the epochs that it had then.
      double score = 0;
      Index epochs = 0;
    };
    std::string metric;
    std::vector<Candidate> candidates = {};
    /// How much better the first scored than the second, after as many epochs. It is below 0 for a simpler
    /// geometry that was nearly as good.
    double margin = 0;
    std::string text = {};
  };
  std::optional<GeometrySearch> search = std::nullopt;

  /// A distance between points of the embedding, times this, is one in the unit of the input.
  double distance_scale = 1;

  /// "classifier, poincare (c = 1): 60 epochs (best: 30) in 0.8 s".
  std::string description() const;
  /// "2 threads", or "4 ranks of 2 threads", or "NVIDIA H100 and 2 threads".
  std::string workers() const;
  std::vector<std::string> health_warnings(const std::string& precision) const;

  std::string to_json() const;
  static RunResult from_json(const std::string& text, const Path& path);
  static RunResult read(const Path& path);
};

std::string to_json(const Metrics& metrics);

/// One row of scores for each epoch, as history.csv holds them.
struct History {
  std::vector<Metrics> epochs;

  /// One column against the epoch.
  Series series(const std::string& column, const std::string& name) const;
  std::string to_csv() const;
  static History from_csv(std::string text, const Path& source);
};

}  // namespace horo
