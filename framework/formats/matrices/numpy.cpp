#include <algorithm>
#include <limits>
#include <map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrices/readers.hpp>
#include <horo/framework/io/arrays.hpp>

namespace horo {
namespace {

// The arrays of an .npz file, which is read once from start to end.
class NpzMembers {
 public:
  void read(const std::string& name, InputStream& in, const FileFormat& format) {
    const ArrayHeader header = read_array_header(in);
    const bool is_list = header.shape.rank() == 1;
    if (header.holds_text()) {
      if (header.shape.rank() <= 1) texts_[name] = read_text_array(in, header);
    } else if (is_list && format.array.empty() && name == "data") {
      entries_.values = SparseValues::for_count(header.elements(), in.path().string());
      for_each_number(in, header, [&](double value) { entries_.values.push_back(value); });
    } else if (is_list && format.array.empty() && (name == "indices" || name == "col" || name == "row")) {
      read_positions(in, header, name == "row" ? entries_.row_of : entries_.column_of);
    } else if (header.code != "O" && header.shape.rank() > 0 &&
               header.elements() > 0) {  // "O" is pickled objects
      names_.push_back(name);
      if (!is_list) matrices_.push_back(name);
      const bool is_chosen = format.array.empty() ? matrices_.size() == 1 : name == format.array;
      if (is_list || is_chosen) arrays_[name] = read_array(in, header);
    }
  }

  MatrixFile matrix(const Path& path, const FileFormat& format) {
    if (texts_.contains("format") && arrays_.contains("shape")) return sparse_matrix(path.string());
    const std::string chosen = choose_array(path, format, matrices_.empty() ? names_ : matrices_, names_);
    if (!arrays_.contains(chosen))
      throw InputError("{}: received two arrays named {}, expected one", path.string(), excerpt(chosen));
    MatrixFile file{fmt::format("NumPy archive, array {}", excerpt(chosen)), arrays_.at(chosen)};
    for (const auto& [name, array] : arrays_) {
      if (name == chosen || array.shape() != Shape{file.rows()}) continue;
      for (const double value : array.to_vector()) texts_[name].push_back(fmt::to_string(value));
    }
    for (auto& [name, cells] : texts_) {
      if (std::ssize(cells) == file.rows()) file.annotations.push_back({name, std::move(cells)});
    }
    return file;
  }

 private:
  template <class Take>
  static void for_each_number(InputStream& in, const ArrayHeader& header, const Take& take) {
    read_array_in_blocks(in, header,
                         [&](const Tensor& block) { std::ranges::for_each(block.to_vector(), take); });
  }

  // -1 is no valid position, so that it stands for any other that is not.
  static Index position_of(double number, double most) {
    return number >= 0 && number <= most ? static_cast<Index>(number) : -1;
  }

  static void read_positions(InputStream& in, const ArrayHeader& header, std::vector<std::int32_t>& into) {
    require_memory(in.path().string(), header.elements() * sizeof(std::int32_t));
    into.reserve(static_cast<std::size_t>(header.elements()));
    for_each_number(in, header, [&](double number) {
      into.push_back(
          static_cast<std::int32_t>(position_of(number, std::numeric_limits<std::int32_t>::max())));
    });
  }

  std::vector<Index> positions_in(const std::string& name) const {
    std::vector<Index> positions;
    if (!arrays_.contains(name)) return positions;
    for (const double number : arrays_.at(name).to_vector()) positions.push_back(position_of(number, 0x1p53));
    return positions;
  }

  MatrixFile sparse_matrix(const std::string& path) {
    const std::string layout = listed(texts_.at("format"));
    const std::vector<Index> shape = positions_in("shape");
    if (shape.size() != 2 || (layout != "csr" && layout != "csc" && layout != "coo")) {
      throw InputError(
          "{}: received a sparse array of the format {} with {}, expected a csr, csc or coo matrix; save "
          "matrix.tocsr()",
          path, excerpt(layout), counted(std::ssize(shape), "axis", "axes"));
    }
    // CSC is the CSR of the transpose.
    const bool by_columns = layout == "csc";
    entries_.rows = shape[by_columns ? 1 : 0];
    entries_.columns = shape[by_columns ? 0 : 1];
    if (layout != "coo") entries_.set_row_starts(positions_in("indptr"), path);
    if (by_columns) entries_.transpose();
    return {.description = "SciPy's " + layout, .sparse = std::move(entries_)};
  }

  std::vector<std::string> names_;
  std::vector<std::string> matrices_;
  std::map<std::string, Tensor> arrays_;
  std::map<std::string, std::vector<std::string>> texts_;
  SparseEntries entries_;
};

}  // namespace

MatrixFile read_array_file(InputStream& in, const FileFormat& /*format*/) {
  const ArrayHeader header = read_array_header(in);
  return {fmt::format("{} array", header.format), read_array(in, header)};
}

MatrixFile read_npz(InputStream& in, const FileFormat& format) {
  NpzMembers members;
  for_each_zip_member(in, [&](const std::string& name, InputStream& member) {
    if (name.ends_with(".npy")) members.read(name.substr(0, name.size() - 4), member, format);
  });
  return members.matrix(in.path(), format);
}

}  // namespace horo
