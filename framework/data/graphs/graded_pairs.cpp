#include <cmath>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/graphs/graded_pairs.hpp>
#include <horo/framework/io/text/first_row.hpp>

namespace horo {

Senses senses_from_names(const NodeNames& names) {
  Senses senses;
  for (Node node = 0; node < names.size(); ++node) {
    const std::string name = lowercase(names[node]);
    senses[name].push_back(node);
    const std::size_t last_dot = name.rfind('.');
    if (last_dot != std::string::npos && last_dot > 2 && name[last_dot - 2] == '.' &&
        parse_integer(name.substr(last_dot + 1))) {
      senses[name.substr(0, last_dot - 2)].push_back(node);
    }
  }
  return senses;
}

std::vector<GradedPair> read_graded_pairs(const Path& path, const Senses& senses, const Log& log) {
  TextFormat format;
  format.most_cells = 6;  // HyperLex ends each row with however many single ratings it has
  RecordReader reader(path, read_file(path), format);
  Index rating_column = 2;
  while (rating_column < reader.width() && !reader.looks_numeric(rating_column)) ++rating_column;
  if (rating_column >= reader.width()) {
    throw InputError("{} ({}) has no column of ratings, expected two words and then a number in each row",
                     path.string(), reader.description());
  }
  std::vector<GradedPair> pairs;
  std::vector<std::string> unknown;
  const auto rating_in = [&](const Record& row) {
    return reader.number(row.cells[rating_column]).value_or(NAN);
  };
  Record record;
  if (FirstRow().expect(std::isfinite(rating_in(reader.sample().front()))).is_header()) reader.next(record);
  while (reader.next(record)) {
    const double rating = rating_in(record);
    if (!std::isfinite(rating)) {
      throw InputError("{}:{}: column {}: received {}, expected a rating", path.string(), record.line,
                       rating_column + 1, excerpt(record.cells[rating_column]));
    }
    const auto specific = senses.find(lowercase(record.cells[0]));
    const auto general = senses.find(lowercase(record.cells[1]));
    if (specific == senses.end() || general == senses.end()) {
      unknown.push_back(record.cells[specific == senses.end() ? 0 : 1]);
    } else {
      pairs.push_back({specific->second, general->second, rating});
    }
  }
  if (pairs.size() < 3) {
    throw InputError("{}: received {} whose words are in the hierarchy, expected at least 3", path.string(),
                     counted(std::ssize(pairs), "pair"));
  }
  log.note(fmt::format("{}: {}, rated in column {}", path.filename().string(),
                       counted(std::ssize(pairs), "pair"), rating_column + 1));
  if (!unknown.empty())
    log.warn(fmt::format("{} left out, for words that are not in the hierarchy: {}",
                         counted(std::ssize(unknown), "graded pair"), listed(unknown, 5)));
  return pairs;
}

}  // namespace horo
