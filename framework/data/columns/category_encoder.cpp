#include <algorithm>
#include <map>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/word_encoder.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/io/text/normalised_name.hpp>

namespace horo {
namespace {

// With more categories than this, those in fewer training rows than `fewest_rows` are pooled.
constexpr Index most_unpooled = 10;
constexpr Index fewest_rows = 5;
// With more than this left, only the commonest get a feature, and all get a code.
constexpr Index most_one_hot = 100;
constexpr Index commonest = 20;

std::string folded(const std::string& word) { return normalised_name(respelled_if_whole(word)); }

// The value of a word is its index in `words`, from 1, or else 0. The empty word stands for all gaps.
class CategoryEncoder final : public WordEncoder {
 public:
  CategoryEncoder(std::vector<std::string> words, Index one_hot, bool has_other)
      : words_(std::move(words)), one_hot_(one_hot), has_other_(has_other) {
    for (Index k = 0; k < std::ssize(words_); ++k) value_of_[words_[k]] = k + 1;
    for (Index k = 0; k < std::ssize(words_); ++k) value_of_folded_.emplace(folded(words_[k]), k + 1);
  }

  std::vector<std::string> feature_names(const std::string& column) const override {
    std::vector<std::string> names = shown();
    for (std::string& name : names) name.insert(0, column + "=");
    return names;
  }

  std::string description() const override {
    const std::string count = counted(std::ssize(words_), "category", "categories");
    return codes() > 0 ? fmt::format("{}, of which the {} commonest are features", count, one_hot_)
                       : fmt::format("{}: {}", count, listed(shown(), 6));
  }

  std::vector<double> values_of(const ColumnOfWords& column, const Log& log) const override {
    std::vector<double> values;
    values.reserve(column.cells.words.size());
    for (const std::string& word : column.cells.words)
      values.push_back(static_cast<double>(value_of(word, column.rules)));
    const auto unknown = std::ranges::find(values, 0);
    if (unknown == values.end()) return values;
    const std::string& word = column.cells.words[unknown - values.begin()];
    const std::string where = column.where(unknown - values.begin());
    if (column.rules.is_strict) {
      throw InputError("{}: received {}, expected a word from the training file: {}.{}", where, excerpt(word),
                       listed(words_), suggestion(word, words_));
    }
    const Index rows =
        std::ranges::count_if(column.cells.codes, [&](Index code) { return values[code] == 0; });
    // Where training pooled rare words, some more are to be expected.
    (has_other_ && 2 * rows < column.cells.rows() ? log.note : log.warn)(fmt::format(
        "{}: {} is not among the categories of the training rows, and is taken for {}; {} in all.{}", where,
        word.empty() ? "a gap" : excerpt(word), has_other_ ? "a rare one" : "none of them",
        counted(rows, "such row"), word.empty() ? "" : suggestion(word, shown())));
    return values;
  }

  void encode(double value, double* features) const override {
    const Index k = static_cast<Index>(value) - 1;
    if (const bool has_own = k >= 0 && k < one_hot_; has_own || has_other_)
      features[has_own ? k : one_hot_] = 1;
  }

  std::string decode(const double* features) const override {
    const Index k = std::max_element(features, features + one_hot_ + (has_other_ ? 1 : 0)) - features;
    return k < one_hot_ ? words_[k] : other;
  }

  Index codes() const override { return std::ssize(words_) > one_hot_ ? std::ssize(words_) + 1 : 0; }

  Archive save() const override {
    Archive archive;
    archive.put_texts("words", words_);
    archive.put_number("one_hot", static_cast<double>(one_hot_));
    archive.put_number("has_other", has_other_ ? 1 : 0);
    return archive;
  }

 private:
  static constexpr const char* other = "(other)";

  std::vector<std::string> shown() const {
    std::vector<std::string> names(words_.begin(), words_.begin() + one_hot_);
    std::ranges::replace(names, std::string(), "(missing)");
    if (has_other_) names.emplace_back(other);
    return names;
  }

  Index value_of(const std::string& word, const CellRules& rules) const {
    if (const auto found = value_of_.find(word); found != value_of_.end()) return found->second;
    const auto found = value_of_folded_.find(rules.missing.among_words(word) ? "" : folded(word));
    return rules.is_strict || found == value_of_folded_.end() ? 0 : found->second;
  }

  std::vector<std::string> words_;
  Index one_hot_;
  bool has_other_;
  std::unordered_map<std::string, Index> value_of_;
  std::unordered_map<std::string, Index> value_of_folded_;
};

struct Category {
  std::string word;
  Index rows;
};

// Commonest first. A spelling that differs only in letter case or spaces joins a far commoner one. Two common
// ones stay apart, as the genotypes AA and Aa must.
std::vector<Category> count_categories(const ColumnOfWords& column, std::span<const Index> rows) {
  constexpr Index far_commoner = 10;
  std::vector<Index> counts(column.cells.words.size());
  for (const Index row : rows) ++counts[column.cells.codes[row]];
  std::map<std::string, Index> rows_of;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    const std::string& word = column.cells.words[code];
    if (counts[code] > 0)
      rows_of[column.rules.missing.among_words(word) ? "" : respelled_if_whole(word)] += counts[code];
  }
  std::vector<Category> spellings;
  spellings.reserve(rows_of.size());
  for (const auto& [word, count] : rows_of) spellings.push_back({word, count});
  std::ranges::stable_sort(spellings, std::greater{}, &Category::rows);
  std::vector<Category> categories;
  std::unordered_map<std::string, std::size_t> commonest_alike;
  for (Category& spelling : spellings) {
    const auto [alike, is_new] = commonest_alike.emplace(folded(spelling.word), categories.size());
    if (!is_new &&
        (spelling.rows < fewest_rows || far_commoner * spelling.rows < categories[alike->second].rows)) {
      categories[alike->second].rows += spelling.rows;
    } else {
      categories.push_back(std::move(spelling));
    }
  }
  return categories;
}

}  // namespace

WordEncoderPtr fit_categories(const ColumnOfWords& column, std::span<const Index> rows) {
  std::vector<Category> categories = count_categories(column, rows);
  const auto is_rare = [](const Category& category) { return category.rows < fewest_rows; };
  const bool pools = std::ssize(categories) > most_unpooled && std::erase_if(categories, is_rare) > 0;
  if (std::ssize(categories) + (pools ? 1 : 0) < 2) return nullptr;
  std::vector<std::string> words(categories.size());
  std::ranges::transform(categories, words.begin(), &Category::word);
  const bool has_codes = std::ssize(words) > most_one_hot;
  const Index one_hot = has_codes ? commonest : std::ssize(words);
  std::sort(words.begin(), words.begin() + one_hot);
  return std::make_shared<CategoryEncoder>(std::move(words), one_hot, pools || has_codes);
}

WordEncoderPtr load_categories(const Archive& saved) {
  return std::make_shared<CategoryEncoder>(saved.texts("words"), saved.integer("one_hot"),
                                           saved.integer("has_other") != 0);
}

WordEncoderPtr one_hot_encoder(std::vector<std::string> words) {
  const Index count = std::ssize(words);
  return std::make_shared<CategoryEncoder>(std::move(words), count, false);
}

}  // namespace horo
