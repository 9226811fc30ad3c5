#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/graph_file.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {

bool marks_no_parent(std::string_view cell) {
  return marks_missing_value(cell) || is_one_of(cell, {"none", "\\n", "-", "0", "-1"});
}

bool GraphRequest::leaves_out_weights() const {
  return data.has(weight_key()) && lowercase(data.text(weight_key())) == "none";
}

bool GraphRequest::is_weight(std::string_view name) const {
  if (data.has(weight_key()))
    return !leaves_out_weights() && lowercase(name) == lowercase(data.text(weight_key()));
  if (wants_lengths()) {
    return lowercase(name) == "weight" ||
           std::ranges::any_of(split_at(name, "_ -.()[]"), [](std::string_view word) {
             return is_one_of(word, {"length", "len", "distance", "dist", "cost", "km", "miles"});
           });
  }
  return is_one_of(name, {"weight", "weights", "w", "count", "strength"});
}

std::optional<Index> GraphRequest::weight_among(std::span<const std::string> names) const {
  std::optional<Index> found;
  for (Index i = 0; i < std::ssize(names); ++i) {
    if (is_weight(names[i]) && (!found || (wants_lengths() && lowercase(names[*found]) == "weight")))
      found = i;
  }
  return found;
}

std::optional<Index> GraphRequest::weight_attribute(std::span<const std::string> names,
                                                    const std::string& source) const {
  const std::optional<Index> found = weight_among(names);
  if (found || !data.has(weight_key()) || leaves_out_weights()) return found;
  throw InputError("{}: received {}, expected an attribute of the edges of {}: {}", data.where(weight_key()),
                   excerpt(data.text(weight_key())), source, listed({names.begin(), names.end()}));
}

void GraphFile::add_weighted(Edge edge, double weight, const GraphRequest& request,
                             const std::function<std::string()>& where) {
  if (weight == 0 && !request.wants_lengths()) {
    ++left_out["edges of weight 0"];
    return;
  }
  list.edges.push_back(edge);
  if (request.leaves_out_weights()) return;
  if (!(weight >= 0) || std::isinf(weight)) {
    throw InputError(
        "{0}: received {1}, expected a finite one {3} 0; data.{2}=none keeps the edges without their {2}s",
        where(),
        std::isnan(weight) ? fmt::format("no number for the {}", request.weight_key())
                           : fmt::format("the {} {}", request.weight_key(), weight),
        request.weight_key(), request.wants_lengths() ? "from" : "above");
  }
  list.weights.push_back(weight);
}

RelationFilter::RelationFilter(const GraphRequest& request, std::vector<std::string> usual)
    : request_(request),
      wanted_(request.list("relation").empty() ? std::move(usual) : request.list("relation")) {}

bool RelationFilter::is_wanted(const std::string& relation) const {
  return wanted_.empty() || std::ranges::count(wanted_, relation) > 0;
}

bool RelationFilter::keeps(const std::string& relation) {
  ++counts_[relation];
  return is_wanted(relation);
}

void RelationFilter::report(GraphFile& file) const {
  std::vector<std::string> all;
  std::vector<std::string> kept;
  for (const auto& [relation, count] : counts_) {
    all.push_back(relation);
    if (is_wanted(relation)) {
      kept.push_back(fmt::format("{} ({})", relation, fmt::group_digits(count)));
    } else {
      file.left_out["edges of the relation " + relation] = count;
    }
  }
  for (const std::string& relation : request_.list("relation")) {
    if (counts_.contains(relation)) continue;
    throw InputError("{}: received {}, expected a relation of {}: {}.{}", request_.data.where("relation"),
                     excerpt(relation), file.list.source, listed(all), suggestion(relation, all));
  }
  const bool mixes_meanings = wanted_.empty() && kept.size() > 1 && request_.wants_hierarchy();
  (mixes_meanings ? file.warnings : file.notes)
      .push_back(fmt::format(
          "{}: {}{}",
          mixes_meanings ? "every relation is taken to go from child to parent" : "relations used",
          kept.empty() ? "none" : listed(kept, 8),
          all.size() > 1 ? "; data.relation chooses among them" : ""));
}

}  // namespace horo
