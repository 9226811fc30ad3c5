#include <algorithm>
#include <cmath>

#include <horo/framework/core/random.hpp>
#include <horo/framework/data/columns/imputer.hpp>

namespace horo {

Imputer Imputer::fit(std::vector<double> values) {
  const bool has_gaps = std::erase_if(values, [](double value) { return std::isnan(value); }) > 0;
  if (values.empty()) return {0, has_gaps};
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return {*middle, has_gaps};
}

std::vector<std::string> Imputer::feature_names(const std::string& column) const {
  return marks_gaps ? std::vector{column, column + " is missing"} : std::vector{column};
}

double Imputer::decode(const double* features) const {
  return marks_gaps && features[1] > 0.5 ? NAN : features[0];
}

std::vector<Imputer> fit_imputers(const Tensor& numbers, std::span<const Index> rows) {
  // The fill of a column without gaps is only for new files, so a sample is enough.
  constexpr Index sampled_elements = 1'000'000;
  const Index width = numbers.width();
  const std::vector<Index> sample =
      Random(0, "imputers").subset_of(rows, sampled_elements / (width + 1) + 10);
  std::vector<Imputer> imputers;
  dispatch(numbers.dtype(), [&]<class T>() {
    const T* cells = numbers.data<const T>();
    std::vector<char> has_gaps(width);
    for (const Index row : rows) {
      for (Index j = 0; j < width; ++j) has_gaps[j] |= static_cast<char>(std::isnan(cells[row * width + j]));
    }
    for (Index j = 0; j < width; ++j) {
      std::vector<double> values;
      for (const Index row : has_gaps[j] != 0 ? rows : sample) values.push_back(cells[row * width + j]);
      imputers.push_back(Imputer::fit(std::move(values)));
    }
  });
  return imputers;
}

Tensor imputers_as_tensor(std::span<const Imputer> imputers) {
  std::vector<double> values;
  for (const Imputer& each : imputers) values.insert(values.end(), {each.fill, each.marks_gaps ? 1.0 : 0.0});
  return {{std::ssize(imputers), 2}, values};
}

Imputer imputer_in(const Tensor& stored, Index row) {
  return {stored.at(2 * row), stored.at(2 * row + 1) != 0};
}

}  // namespace horo
