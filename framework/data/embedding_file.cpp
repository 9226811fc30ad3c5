#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <unordered_set>

#include <fmt/ranges.h>
#include <utf8.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/embedding_file.hpp>
#include <horo/framework/geometry/limits.hpp>
#include <horo/framework/geometry/manifold.hpp>
#include <horo/framework/io/text/records.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/ops/shape.hpp>

namespace horo {

namespace {

// Removes the next whitespace-delimited word from `rest`, and returns it.
std::string_view take_word(std::string_view& rest) {
  constexpr std::string_view blanks = " \t\r\n";
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(blanks)));
  const std::string_view word = rest.substr(0, rest.find_first_of(blanks));
  rest.remove_prefix(word.size());
  return word;
}

std::vector<std::string> as_single_words(std::vector<std::string> names, const Log& log) {
  Index changed = 0;
  std::unordered_set<std::string> seen;
  for (std::string& name : names) {
    const std::string given = name;
    std::ranges::replace_if(
        name, [](char byte) { return std::string_view(" \t\r\n").find(byte) != std::string_view::npos; },
        '_');
    changed += name != given ? 1 : 0;
    if (!seen.insert(name).second) {
      throw InputError(
          "word2vec: received the name {} twice, expected different ones once blanks are underscores; "
          "--format npy needs no names",
          excerpt(name));
    }
  }
  if (changed > 0)
    log.warn(
        fmt::format("word2vec names cannot hold blanks, so {} got underscores", counted(changed, "name")));
  return names;
}

Tensor in_unit_ball(const Tensor& points, const Log& log) {
  const Manifold& manifold = *points.manifold();
  const double scale = std::sqrt(manifold.c());
  if (scale != 1)
    log.warn(fmt::format(
        "gensim's ball has c = 1, so its distances will be √c = {:.6g} times those of the run", scale));
  if (scale * largest_magnitude(manifold.radius(points)) >
      limits::scaled_radius(limits::smallest_gap(DType::float32))) {
    log.warn(
        "some points are too near the boundary for float32; give gensim's load_word2vec_format "
        "datatype=numpy.float64");
  }
  return manifold.to(Coordinates::ball, points).on(nullptr) * scale;
}

Embedding word2vec_rows(std::string_view bytes, const Path& path, Index most_rows) {
  std::string_view rest = bytes;
  if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
  const Index rows = parse_integer(take_word(rest)).value_or(0);
  const Index dim = parse_integer(take_word(rest)).value_or(0);
  if (rows <= 0 || dim <= 0 || rows > std::ssize(rest) / dim) {
    throw InputError(
        "{}:1: received {}, expected a word2vec file, which starts with its numbers of rows and dimensions "
        "and then holds that many",
        path.string(), excerpt(bytes.substr(0, bytes.find('\n'))));
  }
  // The binary format has no marker, so a file is text if its first row parses as numbers.
  std::string_view first_row = rest;
  take_word(first_row);
  bool is_text = true;
  for (Index k = 0; k < dim; ++k) is_text = is_text && parse_number(take_word(first_row));

  const auto take_number = [&]() -> double {
    if (is_text) return parse_number(take_word(rest)).value_or(NAN);
    float number = NAN;
    if (rest.size() < sizeof number) return number;
    std::memcpy(&number, rest.data(), sizeof number);
    rest.remove_prefix(sizeof number);
    return number;
  };
  Embedding embedding{{}, Tensor::empty({std::min(rows, most_rows), dim}, DType::float64)};
  for (Index row = 0; row < embedding.values.rows(); ++row) {
    const std::string_view name = embedding.names.emplace_back(take_word(rest));
    if (!utf8::is_valid(name.begin(), name.end()))
      throw InputError("{}: row {}: received a name that is not UTF-8, expected UTF-8 text", path.string(),
                       row + 1);
    if (!rest.empty()) rest.remove_prefix(1);
    for (double& number : embedding.values.values<double>().subspan(row * dim, dim)) {
      number = take_number();
      if (!std::isfinite(number)) {
        throw InputError(
            "{}: row {} of {} ({}) is cut short or damaged, expected a name and {} finite numbers",
            path.string(), row + 1, rows, excerpt(embedding.names.back()), dim);
      }
    }
  }
  if (rows <= most_rows && !take_word(rest).empty())
    throw InputError("{}: received more than the {} that its first line announces", path.string(),
                     counted(rows, "row"));
  return embedding;
}

// A few of GloVe's words hold spaces, so the numbers are counted from the end of a line.
Embedding glove_rows(std::string_view rest, const Path& path, Index most_rows) {
  std::vector<std::string> names;
  std::vector<double> numbers;
  Index dim = 0;
  for (Index line = 1; !rest.empty() && std::ssize(names) < most_rows; ++line) {
    const std::string_view text = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), text.size() + 1));
    require_text(text, path, line);
    const std::vector<std::string_view> cells = split_at(text, " \t\r");
    if (cells.empty()) continue;
    if (dim == 0) dim = std::max<Index>(std::ssize(cells) - 1, 1);
    const auto word = std::span(cells).first(std::max<Index>(std::ssize(cells) - dim, 0));
    for (const std::string_view cell : std::span(cells).subspan(word.size()))
      numbers.push_back(parse_number(cell).value_or(NAN));
    if (word.empty() || (word.size() > 1 && parse_number(word.back())) ||
        !std::all_of(numbers.end() - dim, numbers.end(), [](double x) { return std::isfinite(x); })) {
      throw InputError(
          "{}:{}: received {}, expected word vectors in the format of word2vec or GloVe: a word and {}",
          path.string(), line, excerpt(text), counted(dim, "finite number"));
    }
    names.push_back(fmt::format("{}", fmt::join(word, " ")));
  }
  if (names.empty()) throw InputError("{} is empty, expected word vectors", path.string());
  const Tensor values({std::ssize(names), dim}, numbers);
  return {std::move(names), values};
}

}  // namespace

Tensor ambient_values(const Tensor& values) {
  // On the CPU, so that a point is written with the same digits by every command.
  const DeviceScope on_cpu(Device::cpu);
  return values.manifold() ? values.manifold()->ambient(values.to(Device::cpu)) : values;
}

std::vector<std::string> coordinate_names(Index dim, Index ambient_width) {
  return numbered_names("x", ambient_width > dim ? 0 : 1, ambient_width);
}

std::vector<std::string> coordinate_names(const Manifold* manifold, Index dim, Index ambient_width) {
  return coordinate_names(manifold != nullptr && manifold->is_product() ? ambient_width : dim, ambient_width);
}

Frame frame_of(const Embedding& embedding) {
  const Tensor values = ambient_values(embedding.values);
  Frame frame{.row_names = embedding.names};
  frame.add_matrix(
      coordinate_names(embedding.values.manifold().get(), embedding.values.width(), values.width()), values);
  return frame;
}

// In batches, because a frame copies its rows.
void write_embedding(std::ostream& out, const Embedding& embedding) {
  constexpr Index batch = 4096;
  const Index rows = embedding.values.rows();
  for (Index first = 0; first == 0 || first < rows; first += batch) {
    const Index end = std::min(first + batch, rows);
    const Frame frame =
        frame_of(Embedding{{embedding.names.begin() + first, embedding.names.begin() + end},
                           slice(embedding.values, 0, first, end).on(embedding.values.manifold())});
    if (first == 0) write_frame_header(out, frame);
    write_frame_rows(out, frame);
  }
}

Embedding read_embedding(const Path& path, const ManifoldPtr& manifold) {
  RecordReader reader(path, read_file(path), {'\t', true, false, false});
  Record record;
  reader.next(record);
  std::vector<std::string> names;
  std::vector<double> numbers;
  while (reader.next(record)) {
    names.push_back(record.cells[0]);
    for (const std::string& cell : std::span(record.cells).subspan(1)) {
      numbers.push_back(parse_number(cell).value_or(NAN));
      if (!std::isfinite(numbers.back()))
        throw InputError("{}:{}: received {}, expected a number", path.string(), record.line, excerpt(cell));
    }
  }
  const Tensor values({std::ssize(names), reader.width() - 1}, numbers);
  return {std::move(names), manifold ? manifold->from_ambient(values) : values};
}

void write_word2vec(std::ostream& out, const Embedding& embedding, const Log& log) {
  const std::vector<std::string> names = as_single_words(embedding.names, log);
  Tensor values = cast(embedding.values, DType::float64);
  if (const ManifoldPtr space = values.manifold(); space && !space->has(Ability::vector_space)) {
    if (!space->has(Ability::hyperbolic_coordinates))
      throw InputError(
          "word2vec: received points in {}, expected flat or hyperbolic ones, since its readers know no "
          "other distance; --format npy has the coordinates, and --format distances the distances",
          space->description());
    values = in_unit_ball(values, log);
  }
  const Index dim = values.width();
  out << fmt::format("{} {}\n", values.rows(), dim);
  for (Index row = 0; row < values.rows(); ++row) {
    out << fmt::format("{} {}\n", names[row],
                       fmt::join(values.values<double>().subspan(row * dim, dim), " "));
  }
}

Embedding read_word2vec(const Path& path) {
  return word2vec_rows(read_file(path), path, std::numeric_limits<Index>::max());
}

Embedding read_word_vectors(const Path& path, Index most_rows) {
  const std::string bytes = read_file(path);
  std::string_view rest = bytes;
  if (rest.starts_with(byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
  const std::vector<std::string_view> first = split_at(rest.substr(0, rest.find('\n')), " \t\r");
  return first.size() == 2 && parse_integer(first[0]) ? word2vec_rows(rest, path, most_rows)
                                                      : glove_rows(rest, path, most_rows);
}

}  // namespace horo
