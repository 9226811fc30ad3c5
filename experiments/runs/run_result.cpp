#include <set>
#include <sstream>

#include <nlohmann/json.hpp>

#include <horo/experiments/runs/run_result.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/geometry/limits.hpp>
#include <horo/framework/io/text/records.hpp>
#include <horo/framework/io/text/table_writer.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

constexpr int result_version = 1;

// Each field's location in the JSON, for both writing and reading.
template <class Result, class Visit>
void for_each_field(Result& result, const Visit& visit) {
  visit("/status", result.status);
  visit("/error", result.error);
  visit("/model", result.model);
  visit("/geometry/type", result.geometry);
  visit("/geometry/c", result.c);
  visit("/geometry/embeds_points", result.embeds_points);
  visit("/geometry/embedding_c", result.embedding_c);
  visit("/metrics", result.metrics);
  visit("/headline", result.headline);
  visit("/parameters", result.parameters);
  visit("/epochs", result.epochs);
  visit("/best_epoch", result.best_epoch);
  visit("/seconds/train", result.train_seconds);
  visit("/seconds/total", result.total_seconds);
  visit("/examples_per_second", result.examples_per_second);
  visit("/threads", result.threads);
  visit("/ranks", result.ranks);
  visit("/lock_free", result.lock_free);
  visit("/health/clamped_points", result.clamped_points);
  visit("/health/largest_radius", result.largest_radius);
  visit("/health/c_hit_bound", result.c_hit_bound);
  visit("/digest/data", result.data_digest);
  visit("/digest/split", result.split_digest);
  visit("/digest/plugins", result.plugin_builds);
}

template <class Fields, class Visit>
void for_each_field_of_verdict(Fields& verdict, const Visit& visit) {
  visit("/verdict/metric", verdict.metric);
  visit("/verdict/baseline", verdict.baseline);
  visit("/verdict/difference", verdict.difference);
  visit("/verdict/interval_low", verdict.interval_low);
  visit("/verdict/interval_high", verdict.interval_high);
  visit("/verdict/items", verdict.items);
  visit("/verdict/finding", verdict.finding);
  visit("/verdict/text", verdict.text);
}

template <class Fields, class Visit>
void for_each_field_of_search(Fields& search, const Visit& visit) {
  visit("/geometry/search/metric", search.metric);
  visit("/geometry/search/margin", search.margin);
  visit("/geometry/search/text", search.text);
}

// What follows the name of the geometry.
std::string curvature_text(const RunResult& result) {
  std::vector<std::string> parts;
  for (const RunResult::Factor& factor : result.factors) {
    parts.push_back(fmt::format("{} {}", factor.type, factor.dim));
    if (factor.curvature != 0) parts.back() += fmt::format(", k = {:.4g}", factor.curvature);
  }
  if (!parts.empty()) return fmt::format(" ({})", fmt::join(parts, "; "));
  if (result.c < 0 || result.geometry == "stereographic") return fmt::format(" (k = {:.4g})", 0 - result.c);
  return result.c > 0 ? fmt::format(" (c = {:.4g})", result.c) : "";
}

}  // namespace

std::string RunResult::description() const {
  return fmt::format("{}, {}{}: {}{} in {}", model, geometry, curvature_text(*this), counted(epochs, "epoch"),
                     best_epoch < epochs ? fmt::format(" (best: {})", best_epoch) : "",
                     duration_text(total_seconds));
}

std::string RunResult::workers() const {
  return (ranks > 1 ? counted(ranks, "rank") + " of " : "") + (gpu.empty() ? "" : gpu + " and ") +
         counted(threads, "thread");
}

std::vector<std::string> RunResult::health_warnings(const std::string& precision) const {
  std::vector<std::string> found;
  if (clamped_points > 0) {
    found.push_back(fmt::format(
        "points were clamped at the boundary {}; a {}{} gives them more room",
        counted(clamped_points, "time"),
        geometry == "product" || geometry == "stereographic" ? "curvature nearer to 0" : "smaller geometry.c",
        precision == "float32" ? " or precision=float64" : ""));
  }
  if (c_hit_bound) {
    found.push_back(fmt::format(
        "the learned c reached an end of its range, {} to {}",
        geometry == "stereographic" ? -limits::largest_learned_curvature : limits::smallest_learned_curvature,
        limits::largest_learned_curvature));
  }
  return found;
}

std::string RunResult::to_json() const {
  using Json = nlohmann::ordered_json;
  Json json{{"format_version", result_version}};
  const auto write = [&](const char* pointer, const auto& value) {
    json[Json::json_pointer(pointer)] = value;
  };
  for_each_field(*this, write);
  for (const Factor& factor : factors)
    json["geometry"]["factors"].push_back({{"type", factor.type},
                                           {"dim", factor.dim},
                                           {"curvature", factor.curvature},
                                           {"columns", factor.columns}});
  if (distance_scale != 1) json["geometry"]["distance_scale"] = distance_scale;
  if (search) {
    for_each_field_of_search(*search, write);
    for (const auto& [signature, score, trained] : search->candidates)
      json["geometry"]["search"]["candidates"].push_back(
          {{"signature", signature}, {"score", score}, {"epochs", trained}});
  }
  json["device"] = device;
  if (!gpu.empty()) json["gpu"] = gpu;
  json["baselines"] = baselines;
  json["baseline_methods"] = baseline_methods;
  if (verdict) for_each_field_of_verdict(*verdict, write);
  for (const auto& [name, direction] : directions)
    json["directions"][name] = direction == Direction::minimise ? "minimise" : "maximise";
  json["input"] = input;
  json["warnings"] = warnings;
  // An error may quote a file name that is not UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

RunResult RunResult::read(const Path& path) { return from_json(read_file(path), path); }

RunResult RunResult::from_json(const std::string& text, const Path& path) {
  using Json = nlohmann::ordered_json;
  try {
    const Json json = Json::parse(text);
    if (const int version = json.at("format_version"); version != result_version) {
      throw InputError("{}: received format version {}, expected {}; it needs a later Horo", path.string(),
                       version, result_version);
    }
    RunResult result;
    const auto read = [&](const char* pointer, auto& value) {
      json.at(Json::json_pointer(pointer)).get_to(value);
    };
    for_each_field(result, read);
    const Json& geometry = json.at("geometry");
    for (const Json& factor : geometry.value("factors", Json::array()))
      result.factors.push_back(
          {factor.at("type"), factor.at("dim"), factor.at("curvature"), factor.at("columns")});
    result.distance_scale = geometry.value("distance_scale", 1.0);
    if (geometry.contains("search")) {
      for_each_field_of_search(result.search.emplace(RunResult::GeometrySearch{}), read);
      for (const Json& tried : geometry.at("search").at("candidates"))
        result.search->candidates.push_back({tried.at("signature"), tried.at("score"), tried.at("epochs")});
    }
    result.device = json.value("device", result.device);
    result.gpu = json.value("gpu", result.gpu);
    result.baselines = json.value("baselines", result.baselines);
    result.baseline_methods = json.value("baseline_methods", result.baseline_methods);
    if (json.contains("verdict")) for_each_field_of_verdict(result.verdict.emplace(), read);
    result.input = json.value("input", result.input);
    result.warnings = json.value("warnings", result.warnings);
    const Json directions = json.value("directions", Json::object());
    for (const auto& [name, direction] : directions.items())
      result.directions[name] = direction == "minimise" ? Direction::minimise : Direction::maximise;
    return result;
  } catch (const Json::exception& error) {
    throw InputError("{} is damaged, expected the result of a run: {}", path.string(), error.what());
  }
}

std::string to_json(const Metrics& metrics) { return nlohmann::ordered_json(metrics).dump(2) + '\n'; }

Series History::series(const std::string& column, const std::string& name) const {
  Series result{name, {}, {}};
  for (std::size_t i = 0; i < epochs.size(); ++i) {
    if (!epochs[i].contains(column)) continue;
    result.x.push_back(static_cast<double>(i + 1));
    result.y.push_back(epochs[i].at(column));
  }
  return result;
}

std::string History::to_csv() const {
  std::set<std::string> names;
  for (const Metrics& row : epochs) {
    for (const auto& [name, value] : row) names.insert(name);
  }
  std::ostringstream out;
  TableWriter table(out, ',');
  table.text("epoch");
  for (const std::string& name : names) table.text(name);
  table.end_row();
  for (std::size_t i = 0; i < epochs.size(); ++i) {
    table.text(std::to_string(i + 1));
    for (const std::string& name : names)
      epochs[i].contains(name) ? table.number(epochs[i].at(name)) : table.text("");
    table.end_row();
  }
  return out.str();
}

History History::from_csv(std::string text, const Path& source) {
  RecordReader reader(source, std::move(text), {',', true, false, false});
  Record header;
  reader.next(header);
  History history;
  for (Record record; reader.next(record);) {
    Metrics& row = history.epochs.emplace_back();
    for (Index column = 1; column < reader.width(); ++column) {
      if (const auto value = reader.number(record.cells[column])) row[header.cells[column]] = *value;
    }
  }
  return history;
}

}  // namespace horo
