// Converts between Config and YAML text. No other file uses yaml-cpp.
#include <algorithm>
#include <sstream>
#include <utility>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <horo/framework/config/config.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

// Far above any real experiment. They stop aliases that expand without end.
constexpr std::size_t most_yaml_bytes = 1 << 20;
constexpr int most_yaml_nodes = 20'000;
constexpr int deepest_yaml_nesting = 40;

class YamlConverter {
 public:
  explicit YamlConverter(Origin origin) : origin_(std::move(origin)) {}

  Origin at(const YAML::Mark& mark) const {
    Origin origin = origin_;
    if (origin.line > 0) origin.line = mark.line + 1;
    return origin;
  }

  Config convert(const YAML::Node& node, const YAML::Mark& mark, int depth) {
    Config config;
    config.origin = at(mark);
    bytes_ += node.IsScalar() ? node.Scalar().size() : 0;
    if (++nodes_ > most_yaml_nodes || depth > deepest_yaml_nesting || bytes_ > most_yaml_bytes) {
      throw InputError(
          "{}: with its aliases expanded, this is past the limit of {} values, {} levels or {} bytes",
          config.origin.text(), most_yaml_nodes, deepest_yaml_nesting, most_yaml_bytes);
    }
    if (node.IsScalar()) return Config::scalar(node.Scalar(), config.origin);
    if (node.IsSequence()) {
      config.kind = Config::Kind::list;
      for (const YAML::Node& item : node) config.items.push_back(convert(item, item.Mark(), depth + 1));
    } else if (node.IsMap()) {
      config.kind = Config::Kind::map;
      for (const auto& entry : node) add_entry(config, entry.first, entry.second, depth);
    }
    return config;
  }

 private:
  void add_entry(Config& map, const YAML::Node& key, const YAML::Node& value, int depth) {
    const std::string where = at(key.Mark()).text();
    if (!key.IsScalar())
      throw InputError("{}: received a key that is not a word, expected 'key: value'", where);
    if (const Config* first = map.find(key.Scalar())) {
      throw InputError("{}: key '{}' is given twice, expected it once; the first is at {}", where,
                       key.Scalar(), first->origin.text());
    }
    map.set(key.Scalar(), convert(value, key.Mark(), depth + 1));
  }

  Origin origin_;
  int nodes_ = 0;
  std::size_t bytes_ = 0;
};

void emit(YAML::Emitter& out, const Config& config, bool on_one_line) {
  switch (config.kind) {
    case Config::Kind::null:
      out << YAML::Null;
      break;
    case Config::Kind::scalar:
      out << config.text;
      break;
    case Config::Kind::list:
      out << (on_one_line || config.items.empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
      for (const Config& item : config.items) emit(out, item, true);
      out << YAML::EndSeq;
      break;
    case Config::Kind::map:
      out << (on_one_line ? YAML::Flow : YAML::Block) << YAML::BeginMap;
      for (std::size_t i = 0; i < config.keys.size(); ++i) {
        out << YAML::Key << config.keys[i] << YAML::Value;
        emit(out, config.items[i], on_one_line);
      }
      out << YAML::EndMap;
  }
}

std::string emitted(const Config& config, bool on_one_line) {
  YAML::Emitter out;
  emit(out, config, on_one_line);
  return out.c_str();
}

// YAML ends a line at a bare CR too, but yaml-cpp does not.
std::string with_line_feeds(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

// Markdown fences and no-break spaces pasted from a web page look right, but would cause misleading errors.
void refuse_pasted_marks(const std::string& text, Origin origin) {
  std::istringstream lines(text);
  for (std::string line; origin.line > 0 && std::getline(lines, line); ++origin.line) {
    if (line.starts_with("```"))
      throw InputError("{}: received a Markdown fence, ```, expected YAML alone", origin.text());
    const std::size_t space = line.find(no_break_space);
    const std::size_t colon = line.find(':');
    if (space == std::string::npos || line.find('#') < space) continue;
    if (space == line.find_first_not_of(" -") || space + no_break_space.size() == colon ||
        (colon != std::string::npos && space == colon + 1))
      throw InputError("{}: received a no-break space, expected an ordinary one", origin.text());
  }
}

// yaml-cpp does not move past a comma outside brackets, and finds empty documents there without end.
class StallGuard final : public YAML::EventHandler {
 public:
  static void check(const std::string& text) {
    std::istringstream in(text);
    YAML::Parser parser(in);
    for (StallGuard guard; parser.HandleNextDocument(guard);) {
    }
  }

 private:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (mark.pos == std::exchange(last_start_, mark.pos))
      throw YAML::ParserException(mark,
                                  "received a stray mark such as a comma, expected none outside [] or {}");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                       YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {
  }
  void OnMapEnd() override {}

  int last_start_ = -1;
};

}  // namespace

Config parse_yaml(const std::string& text, const Origin& origin) {
  if (text.size() > most_yaml_bytes) {
    throw InputError("{}: received {} bytes of YAML, expected at most {}", origin.source, text.size(),
                     most_yaml_bytes);
  }
  const std::string lines = with_line_feeds(text);
  refuse_pasted_marks(lines, origin);
  YamlConverter converter(origin);
  try {
    StallGuard::check(lines);
    std::vector<YAML::Node> documents = YAML::LoadAll(lines);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      throw InputError("{}: a second YAML document starts here, expected one",
                       converter.at(documents[1].Mark()).text());
    }
    if (documents.empty()) return converter.convert(YAML::Node(), YAML::Mark(), 0);
    return converter.convert(documents[0], documents[0].Mark(), 0);
  } catch (const YAML::Exception& error) {
    const bool has_tabs = lines.find("\n\t") != std::string::npos;
    throw InputError("{}: not valid YAML: {}{}", converter.at(error.mark).text(), error.msg,
                     has_tabs ? "; YAML is indented with spaces, and this file has tabs" : "");
  }
}

std::string to_yaml(const Config& config) { return emitted(config, false) + '\n'; }
std::string to_inline_yaml(const Config& config) { return emitted(config, true); }

}  // namespace horo
