#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include <fmt/ranges.h>

#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/random.hpp>

namespace horo {

Random::Random(std::uint64_t seed, std::string_view purpose) {
  Digest digest(seed);
  for (std::uint64_t& word : state_) word = digest.add(purpose).value();
}

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

std::vector<Index> Random::subset(Index count, Index most) {
  std::vector<Index> chosen = indices(count);
  if (count <= most) return chosen;
  shuffle(chosen);
  chosen.resize(most);
  std::ranges::sort(chosen);
  return chosen;
}

std::string Random::state() const { return fmt::format("{}", fmt::join(state_, " ")); }

void Random::restore(const std::string& state) {
  std::istringstream words(state);
  words.imbue(std::locale::classic());
  for (std::uint64_t& word : state_) words >> word;
  if (!words) throw InputError("random state: received '{}', expected four whole numbers", state);
}

std::vector<Index> Random::subset_of(std::span<const Index> values, Index most) {
  std::vector<Index> chosen = subset(std::ssize(values), most);
  for (Index& position : chosen) position = values[position];
  return chosen;
}

}  // namespace horo
