#include <numbers>

#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/data/columns/word_encoder.hpp>
#include <horo/framework/data/tables/table_checks.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/gaussian.hpp>
#include <horo/models/common/batches.hpp>
#include <horo/models/vae/likelihood.hpp>

namespace horo {

namespace {

std::vector<std::pair<Index, Index>> choices_of(const TableSchema& schema) {
  using Kind = TableSchema::FeatureColumn::Kind;
  const std::vector<std::string> names = schema.feature_names();
  std::vector<std::pair<Index, Index>> choices;
  for (const TableSchema::FeatureColumn& column : schema.feature_columns()) {
    if (column.kind == Kind::category) choices.emplace_back(column.first, column.end);
    if (column.kind == Kind::boolean) choices.emplace_back(column.first, column.first + 1);
    if (column.kind != Kind::category && column.first + 1 < column.end &&
        names[column.first + 1].ends_with(" is missing"))
      choices.emplace_back(column.first + 1, column.first + 2);
  }
  return choices;
}

}  // namespace

Option Likelihood::option() {
  return {"likelihood", type::choice({"auto", "bernoulli", "gaussian"}), "auto",
          "The distribution of a row given its latent point. auto is bernoulli for images, else gaussian."};
}

Likelihood::Likelihood(const LayerContext& context, const Options& options, const TableEncoding& encoding)
    : Layer(context),
      holds_images_(encoding.image),
      centres_(encoding.scaler.centres()),
      units_(encoding.scaler.units()),
      is_kept_(map_elements([](auto unit) { return unit > 0; }, units_)),
      kept_columns_(sum(is_kept_).item()),
      log_units_(sum(log(units_ + (1 - is_kept_))).item()) {
  const std::string& kind = options.text("likelihood");
  is_bernoulli_ = kind == "auto" ? holds_images_ : kind == "bernoulli";
  gives({centres_.size()});
  if (!encoding.schema.cell_rules().is_strict) choices_ = choices_of(encoding.schema);
  const LayerContext of_vectors = context.taking({input().dim});
  head_ = &add_child("head", std::make_unique<Linear>(of_vectors, output().dim));
  range_ = add_buffer("range", Tensor::zeros({2}, DType::float64));
  scale_ = add_buffer("spread", Tensor::scalar(1, context.dtype));
  if (!is_bernoulli_)
    log_deviation_ = add_parameter("log_deviation", Tensor::scalar(std::log(0.5), context.dtype));
}

void Likelihood::start_from(const TableDataset& data) {
  const Tensor ends = range_of_columns(data.samples.matrix(), data.split.train);
  const auto [least, greatest] = std::ranges::minmax(in_file_units(ends).to_vector());
  if (least == greatest)
    throw InputError("{}: received the value {} alone, expected values that differ",
                     data.samples.path.string(), least);
  range_.assign(Tensor({2}, {least, greatest}));

  const auto mean_of = [&](const auto& term) {
    Tensor total = Tensor::zeros({output().dim}, DType::float64);
    for_each_batch(data.samples.matrix(), data.split.train,
                   [&](const Tensor& rows) { total = total + cast(sum(term(rows), 0), DType::float64); });
    return total / static_cast<double>(data.split.train.size());
  };
  const Tensor means = mean_of(std::identity());
  const Tensor variances = mean_of([](const Tensor& rows) { return square(rows); }) - square(means);
  if (const double variance = mean(variances).item(); variance > 0) scale_.set(0, std::sqrt(variance));
  const Tensor fractions = clamp(fraction_of_range(means), 1e-4, 1 - 1e-4);
  const Tensor start = is_bernoulli_ ? log(fractions / (1 - fractions)) : means / scale_.item();
  head_->parameters().back().value.assign(cast(start, scale_.dtype()));
}

void Likelihood::warn_of_outliers(const Samples& samples, const Log& log) const {
  if (!is_bernoulli_) return;
  constexpr double rounding = 1e-4;
  const std::vector<double> extents = in_batches(samples.matrix(), [&](const Tensor& rows) {
                                        return max(abs(fraction_of_range(rows) - 0.5), 1);
                                      }).to_vector();
  const auto is_outside = [](double extent) { return extent > 0.5 + rounding; };
  if (const auto first = std::ranges::find_if(extents, is_outside); first != extents.end()) {
    log.warn(fmt::format(
        "{}: values outside the training range, {:.6g} to {:.6g}, are scored as its ends: in {}, from row {}",
        samples.path.string(), low(), low() + span(),
        counted(std::ranges::count_if(extents, is_outside), "row"), first - extents.begin() + 1));
  }
}

Tensor Likelihood::head(const Tensor& decoded, const Pass& pass) {
  const Tensor out = head_->forward(input().to_vectors(decoded), pass);
  return is_bernoulli_ ? out : out * scale_;
}

Tensor Likelihood::in_file_units(const Tensor& rows) const {
  return cast(rows, DType::float64) * units_ + centres_;
}

Tensor Likelihood::fraction_of_range(const Tensor& rows) const {
  return rows * cast(units_ / span(), rows.dtype()) + cast((centres_ - low()) / span(), rows.dtype());
}

// Without a floor, data that the decoder can match exactly would drive the likelihood to infinity.
Tensor Likelihood::deviation() const {
  constexpr double least_fraction = 1e-3;
  return scale_ * (exp(log_deviation_) + least_fraction);
}

Tensor Likelihood::forward(const Tensor& decoded, const Pass& pass) {
  const Tensor out = head(decoded, pass);
  return is_bernoulli_ ? low() + span() * cast(sigmoid(out), DType::float64) : in_file_units(out);
}

Tensor Likelihood::sample(const Tensor& decoded, Random& random) {
  Tensor means = forward(decoded, {});
  if (is_bernoulli_) return means;
  const Tensor rows =
      (means + units_ * Tensor::normal(means.shape(), deviation().item(), random, DType::float64))
          .to(Device::cpu);
  // The mean of a feature that is 0 or 1 is its probability. Normal noise would make rare ones common.
  const Tensor shares = means.to(Device::cpu);
  for (const auto& [first, end] : choices_) {
    for (Index start = 0; start < rows.size(); start += rows.width()) {
      const auto share = [&](Index j) { return std::max(0.0, shares.at(start + j)); };
      double total = 0;
      for (Index j = first; j < end; ++j) total += share(j);
      double left = random.uniform() * (end - first == 1 ? 1 : total);
      for (Index j = first; j < end; left -= share(j++))
        rows.set(start + j, left >= 0 && left < share(j) ? 1 : 0);
    }
  }
  return rows;
}

Tensor Likelihood::log_density(const Tensor& decoded, const Tensor& rows, const Pass& pass) {
  const Tensor out = head(decoded, pass);
  if (is_bernoulli_) return -binary_cross_entropy_of_rows(out, clamp(fraction_of_range(rows), 0, 1));
  const Tensor errors = (rows - out) * (cast(is_kept_, rows.dtype()) / deviation());
  return -0.5 * dot(errors, errors) -
         (kept_columns_ * log(std::sqrt(2 * std::numbers::pi) * deviation()) + log_units_);
}

std::vector<Baseline> Likelihood::baselines(const FeatureMatrix& train, const FeatureMatrix& scored,
                                            Index dim) const {
  constexpr Index most_elements = 4'000'000;
  constexpr Index widest_covariance = 300;
  const Tensor rows = train.gather(
      Random(0, "baselines").subset(train.rows(), std::max<Index>(most_elements / train.width(), 100)));
  std::vector<Baseline> found;
  const auto add = [&](const char* name, const std::string& method,
                       const std::function<Tensor(const Tensor&)>& density) {
    found.push_back(
        {name,
         method +
             (rows.rows() < train.rows() ? ", fitted on a sample of " + counted(rows.rows(), "row") : ""),
         {}});
    found.back().scores.add_mean("log_likelihood", in_batches(scored, density).to_vector());
  };
  if (is_bernoulli_) {
    const Tensor means = clamp(fraction_of_range(mean(rows, 0)), 1e-4, 1 - 1e-4);
    add("mean", "independent columns, each with its mean for a probability", [&](const Tensor& some) {
      return -binary_cross_entropy_of_rows(broadcast_to(log(means / (1 - means)), some.shape()),
                                           clamp(fraction_of_range(some), 0, 1));
    });
    return found;
  }
  std::vector<Index> kept = indices(units_.size());
  std::erase_if(kept, [&](Index column) { return units_.at(column) == 0; });
  const auto kept_of = [&](const Tensor& some) {
    return std::ssize(kept) == some.width() ? some : transpose(gather_rows(transpose(some), kept));
  };
  const auto add_gaussian = [&](const char* name, const std::string& method, Index components) {
    if (const std::optional<GaussianFit> fit = GaussianFit::of(kept_of(rows), components))
      add(name, method, [&](const Tensor& some) { return fit->log_density(kept_of(some)) - log_units_; });
  };
  add_gaussian("ppca", "probabilistic PCA with " + counted(std::min(dim, std::ssize(kept)), "component"),
               dim);
  if (dim < std::ssize(kept) && std::ssize(kept) <= widest_covariance)
    add_gaussian("gaussian", "one Gaussian with a full covariance", std::ssize(kept));
  return found;
}

Tensor Likelihood::shades(const Tensor& rows) const {
  if (holds_images_ || is_bernoulli_) return (rows - low()) / span();
  constexpr double deviations_across = 5;
  const Tensor widths = units_ * (deviations_across * scale_.item());
  return 0.5 + (rows - centres_) / map_elements([](auto width) { return width > 0 ? width : 1; }, widths);
}

}  // namespace horo
