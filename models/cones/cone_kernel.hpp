#pragma once

#include <horo/models/cones/cone_loss.hpp>

namespace horo::kernels {

/// The fused step of a ConeLoss on rows of cone coordinates, for both devices. It follows the Riemannian
/// gradient of each pair's energy, shortened to length 1 where it is longer, since a small child at the edge
/// of a large cone would otherwise fling the parent away. The child also moves across towards its parent's
/// axis, by the angular rate times the derivative of the loss; see angular_step.hpp.
struct ConeStep {
  static constexpr Index most_pairs = 32;
  /// No coordinate of the half-space is larger. Scaling changes no energy there, so nothing else would stop
  /// all points from drifting out of what the ball can store.
  static constexpr double extent = 100;

  /// Volatile, since other workers move them too.
  volatile double* rows;
  Index dim;
  ConeLoss loss;
  /// The rows before this one never move.
  Node first_free;
  /// How near the boundary a point may come, in these coordinates.
  double least_height;

  /// Returns the loss.
  HORO_HOST_DEVICE double operator()(const Node* example, Index pairs, StepRates rates) const {
    std::array<Term, most_pairs> terms{};
    if (loss.cone.kind == Cone::Kind::order) {
      for (Index k = 0; k < pairs; ++k) terms[k] = order_term(example + 2 * k);
    } else {
      for (Index first = 0; first < pairs; first += Lanes::count)
        find_terms(example, first, pairs, terms.data());
    }
    const double value = loss.is_published && loss.cone.is_shadow() ? softmax(terms.data(), pairs)
                                                                    : hinge(terms.data(), pairs);
    for (Index k = 0; k < pairs; ++k) {
      if (terms[k].weight == 0) continue;
      if (loss.cone.kind == Cone::Kind::order) move_in_flat_space(example + 2 * k, terms[k], rates);
      if (loss.cone.kind == Cone::Kind::entailment) move_in_ball(example + 2 * k, terms[k], rates);
      if (loss.cone.is_shadow()) move_in_half_space(example + 2 * k, terms[k], rates);
    }
    return value;
  }

 private:
  /// The arguments of cones::Energy.
  struct Inputs {
    double squared_across, of_parent, of_child;
  };
  struct Term {
    double energy;
    /// The derivatives of the energy, and that of the loss in the energy.
    Inputs by;
    double weight;
  };

  HORO_HOST_DEVICE volatile double* row(Node node) const { return rows + node * dim; }
  HORO_HOST_DEVICE double is_free(Node node) const { return node >= first_free ? 1 : 0; }
  HORO_HOST_DEVICE static double shortened(double squared_length) {
    return 1 / std::sqrt(std::fmax(1.0, squared_length));
  }
  HORO_HOST_DEVICE static double within(double value, double low, double high) {
    return std::fmin(std::fmax(value, low), high);
  }

  HORO_HOST_DEVICE Inputs inputs_of(const Node* pair) const {
    const volatile double* y = row(pair[0]);
    const volatile double* x = row(pair[1]);
    double square = 0;
    if (loss.cone.is_shadow()) {
      for (Index j = 0; j + 1 < dim; ++j) {
        const double offset = y[j] - x[j];
        square += offset * offset;
      }
      return {square, x[dim - 1], y[dim - 1]};
    }
    double xx = 0;
    double xw = 0;
    for (Index j = 0; j < dim; ++j) {
      const double entry = x[j];
      xx += entry * entry;
      xw += entry * (y[j] - entry);
    }
    for (Index j = 0; j < dim; ++j) {
      const double entry = x[j];
      const double across = y[j] - entry - xw / xx * entry;
      square += across * across;
    }
    return {square, std::sqrt(xx), xw / std::sqrt(xx)};
  }

  HORO_HOST_DEVICE void find_terms(const Node* example, Index first, Index pairs, Term* terms) const {
    std::array<std::array<double, Lanes::count>, 3> columns{};
    Inputs inputs{};
    for (int lane = 0; lane < Lanes::count; ++lane) {
      if (first + lane < pairs) inputs = inputs_of(example + 2 * (first + lane));
      columns[0][lane] = inputs.squared_across;
      columns[1][lane] = inputs.of_parent;
      columns[2][lane] = inputs.of_child;
    }
    const auto variable = [&](int i) { return Dual<3>::variable(Lanes::load(columns[i].data()), i); };
    const Dual<3> energy = cones::Energy{loss.cone}.of(variable(0), variable(1), variable(2));
    for (int lane = 0; lane < Lanes::count && first + lane < pairs; ++lane)
      terms[first + lane] = {
          energy.value[lane],
          {energy.derivative(0)[lane], energy.derivative(1)[lane], energy.derivative(2)[lane]},
          0};
  }

  HORO_HOST_DEVICE Term order_term(const Node* pair) const {
    double square = 0;
    double largest = row(pair[1])[0] - row(pair[0])[0];
    for (Index j = 0; j < dim; ++j) {
      const double excess = row(pair[1])[j] - row(pair[0])[j];
      square += excess > 0 ? excess * excess : 0;
      largest = excess > largest ? excess : largest;
    }
    return {largest > 0 ? std::sqrt(square) : largest, {}, 0};
  }

  // These two set the weights.

  HORO_HOST_DEVICE double hinge(Term* terms, Index pairs) const {
    double total = 0;
    for (Index k = 0; k < pairs; ++k) {
      double energy = terms[k].energy;
      double slope = 1;
      if (loss.is_published) {
        const bool squares = loss.cone.kind == Cone::Kind::order;
        energy = std::fmax(energy, 0.0);
        slope = squares ? 2 * energy : energy > 0 ? 1 : 0;
        energy *= squares ? energy : 1;
      }
      const double excess = k > 0 ? loss.margin - energy : loss.is_published ? energy : loss.margin + energy;
      if (excess <= 0) continue;
      total += excess;
      terms[k].weight = k == 0 ? slope : -slope;
    }
    return total;
  }

  HORO_HOST_DEVICE double softmax(Term* terms, Index pairs) const {
    const auto logit = [&](Index k) {
      return k == 0 ? -std::fmax(terms[0].energy, 0.0) : std::fmax(loss.margin - terms[k].energy, 0.0);
    };
    double total = 0;
    for (Index k = 0; k < pairs; ++k) total += std::exp(logit(k));
    for (Index k = 0; k < pairs; ++k)
      terms[k].weight = logit(k) == 0 ? 0 : (k == 0 ? 1 : 0) - std::exp(logit(k)) / total;
    return std::log(total) - logit(0);
  }

  HORO_HOST_DEVICE void move_in_flat_space(const Node* pair, const Term& term, StepRates rates) const {
    volatile double* y = row(pair[0]);
    volatile double* x = row(pair[1]);
    // Inside the cone, only the nearest face counts.
    Index nearest = 0;
    for (Index j = 1; j < dim; ++j) nearest = x[j] - y[j] > x[nearest] - y[nearest] ? j : nearest;
    for (Index j = 0; j < dim; ++j) {
      const double slope = term.energy > 0 ? within((x[j] - y[j]) / term.energy, 0, 1) : j == nearest ? 1 : 0;
      const double step = rates.riemannian * term.weight * slope;
      x[j] = x[j] - is_free(pair[1]) * step;
      y[j] = y[j] + is_free(pair[0]) * step;
    }
  }

  HORO_HOST_DEVICE void move_in_half_space(const Node* pair, const Term& term, StepRates rates) const {
    volatile double* y = row(pair[0]);
    volatile double* x = row(pair[1]);
    const Inputs now = inputs_of(pair);
    const double squared_sideways = 4 * term.by.squared_across * term.by.squared_across * now.squared_across;
    const auto rate_at = [&](Node node, double height, double by_height) {
      return is_free(node) * rates.riemannian * term.weight * height *
             shortened(height * height * (squared_sideways + by_height * by_height));
    };
    const double parent_rate = rate_at(pair[1], now.of_parent, term.by.of_parent);
    const double child_rate = rate_at(pair[0], now.of_child, term.by.of_child);
    const double parent_across = 2 * term.by.squared_across * parent_rate * now.of_parent;
    const double child_across = 2 * term.by.squared_across * child_rate * now.of_child +
                                is_free(pair[0]) * rates.angular * term.weight;
    for (Index j = 0; j + 1 < dim; ++j) {
      const double offset = y[j] - x[j];
      x[j] = within(x[j] + parent_across * offset, -extent, extent);
      y[j] = within(y[j] - child_across * offset, -extent, extent);
    }
    const double most_height = loss.cone.kind == Cone::Kind::penumbral ? loss.cone.size * (1 - 1e-5) : extent;
    x[dim - 1] =
        within(now.of_parent * std::exp(-parent_rate * term.by.of_parent), least_height, most_height);
    y[dim - 1] = within(now.of_child * std::exp(-child_rate * term.by.of_child), least_height, most_height);
  }

  // Each point's gradient has a part along the parent's axis, and a part across that is a multiple of the
  // child's.
  HORO_HOST_DEVICE void move_in_ball(const Node* pair, const Term& term, StepRates rates) const {
    volatile double* y = row(pair[0]);
    volatile double* x = row(pair[1]);
    const auto [squared_across, norm, along] = inputs_of(pair);
    const double reach = norm + along;
    struct Position {
      double on_axis, across;
    };
    const auto moved = [&, squared = squared_across](Node node, Position at, Position gradient, double turn) {
      const auto square_of = [&](Position v) {
        return v.on_axis * v.on_axis + v.across * v.across * squared;
      };
      const double scale = (1 - square_of(at)) * (1 - square_of(at)) / 4;
      const double rate = rates.riemannian * term.weight * scale * shortened(scale * square_of(gradient));
      const Position stepped{at.on_axis - rate * gradient.on_axis, at.across - rate * gradient.across};
      const Position turned{stepped.on_axis, stepped.across * (1 - turn)};
      const double factor = within(std::sqrt(square_of(stepped)), loss.cone.least_norm(), 1 - least_height) /
                            std::sqrt(square_of(turned));
      return node < first_free ? at : Position{factor * turned.on_axis, factor * turned.across};
    };
    const Position parent = moved(pair[1], {norm, 0},
                                  {term.by.of_parent - term.by.of_child,
                                   (term.by.of_child - 2 * reach * term.by.squared_across) / norm},
                                  0);
    const Position child = moved(pair[0], {reach, 1}, {term.by.of_child, 2 * term.by.squared_across},
                                 reach > 0 ? rates.angular * term.weight : 0);
    for (Index j = 0; j < dim; ++j) {
      const double axis = x[j] / norm;
      const double across = y[j] - reach * axis;
      x[j] = parent.on_axis * axis + parent.across * across;
      y[j] = child.on_axis * axis + child.across * across;
    }
  }
};

/// An item is a worker, which takes every `workers`th example.
struct DescendCones {
  ConeStep step;
  const Node* examples;
  const Index* block_starts;
  const StepRates* rates;
  Index blocks, pairs, workers;
  double* losses;

  HORO_HOST_DEVICE void operator()(Index index) const {
    double total = 0;
    Index block = 0;
    for (Index example = index; example < block_starts[blocks]; example += workers) {
      while (block_starts[block + 1] <= example) ++block;
      total += step(examples + example * 2 * pairs, pairs, rates[block]);
    }
    losses[index] = total;
  }
};

}  // namespace horo::kernels
