#pragma once

#include <optional>

#include <horo/experiments/runs/query.hpp>
#include <horo/experiments/session/session.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {

/// What `horo query` is asked.
struct Question {
  /// Such as "nearest" or "kind-of".
  std::string kind;
  /// The names or the pairs that it is about. `missing` and `doubtful` may have none.
  TextRows names = {};
  std::optional<Index> count = std::nullopt;
  std::string node_type = {};
  /// Whether each answer about points starts with the names that it is for.
  bool repeats_names = false;

  bool is_about_pair() const;
  bool is_about_links() const;
};

/// Answers questions about a run, or about points alone.
class Questions {
 public:
  /// The session must outlive it. `source` names it in messages.
  Questions(const Session& session, std::string source, Log log);
  Questions(Embedding embedding, std::string source, Log log);

  const Query& points() const { return points_; }
  Frame answer(const Question& question) const;

 private:
  Frame numbers(const Question& question) const;
  Frame neighbours(const Question& question) const;
  Frame links(const Question& question) const;
  /// Null if every node is wanted.
  std::function<bool(Node)> wanted_nodes(const Question& question) const;
  double distance_scale() const { return session_ == nullptr ? 1 : session_->result().distance_scale; }

  const Session* session_ = nullptr;
  std::string source_;
  Log log_;
  Nearness nearness_ = Nearness::distance;
  Query points_;
};

}  // namespace horo
