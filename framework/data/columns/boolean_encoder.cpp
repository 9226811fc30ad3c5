#include <algorithm>
#include <cmath>

#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/imputer.hpp>
#include <horo/framework/data/columns/word_encoder.hpp>

namespace horo {
namespace {

class BooleanEncoder final : public WordEncoder {
 public:
  BooleanEncoder(Imputer imputer, std::vector<std::string> spellings)
      : imputer_(imputer), spellings_(std::move(spellings)) {}

  std::vector<std::string> feature_names(const std::string& column) const override {
    return imputer_.feature_names(column);
  }
  std::string description() const override { return "booleans"; }
  std::vector<double> values_of(const ColumnOfWords& column, const Log& /*log*/) const override {
    return booleans_of(column);
  }
  void encode(double value, double* features) const override { imputer_.encode(value, features); }
  std::string decode(const double* features) const override {
    const double value = imputer_.decode(features);
    return std::isnan(value) ? "" : spellings_.at(value > 0.5 ? 1 : 0);
  }
  Archive save() const override {
    Archive archive;
    archive.put("imputer", imputers_as_tensor({&imputer_, 1}));
    archive.put_texts("spellings", spellings_);
    return archive;
  }

 private:
  Imputer imputer_;
  /// Of false and of true, as the training file has them.
  std::vector<std::string> spellings_;
};

}  // namespace

std::vector<double> booleans_of(const ColumnOfWords& column) {
  const auto parse = [](const std::string& word) -> std::optional<double> {
    if (const std::optional<double> number = parse_number(word); number == 0 || number == 1) return number;
    return parse_boolean(word);
  };
  return column.parsed(parse, "a boolean such as yes, no, true, false, 1 or 0");
}

WordEncoderPtr fit_booleans(const ColumnOfWords& column, std::span<const Index> rows) {
  const std::vector<double> of_words = booleans_of(column);
  const std::vector<double> values = column.at_rows(of_words, rows);
  if (std::ranges::count(values, values.front()) == std::ssize(values)) return nullptr;
  std::vector<std::string> spellings{"false", "true"};
  for (std::size_t code = of_words.size(); code-- > 0;) {
    if (!std::isnan(of_words[code])) spellings[of_words[code] > 0 ? 1 : 0] = column.cells.words[code];
  }
  return std::make_shared<BooleanEncoder>(Imputer::fit(values), std::move(spellings));
}

WordEncoderPtr load_booleans(const Archive& saved) {
  return std::make_shared<BooleanEncoder>(imputer_in(saved.tensor("imputer")), saved.texts("spellings"));
}

}  // namespace horo
