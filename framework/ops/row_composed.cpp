#include <horo/framework/core/error.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/framework/ops/row_composed.hpp>

namespace horo {
namespace {

// Both kinds of dual number give the slope along a direction, as the sums of these terms. They differ if a
// formula writes to the derivatives of one kind itself.
void require_same_slope(const Tensor& nested, const Tensor& plain) {
  constexpr double tolerance = 1e-4;
  const double gap = largest_magnitude(sum(nested, 0) - sum(plain, 0));
  if (gap > tolerance * std::max({largest_magnitude(nested), largest_magnitude(plain), 1e-8}))
    throw InputError(
        "received a formula that sets derivatives by hand, expected chain(x, value, first, second)");
}

// One stage of a formula as an op, from float64 [inputs, rows] to [outputs, rows].
class FormulaStage {
 public:
  FormulaStage(std::string op, std::shared_ptr<const RowFormula> formula, RowFormula::Stage stage)
      : op_(std::move(op)), formula_(std::move(formula)), stage_(stage) {}

  Tensor operator()(const Tensor& in) const {
    const Index outputs = stage_ == RowFormula::Stage::mix ? 2 : formula_->layout.outputs();
    Tensor out = Tensor::zeros({outputs, in.width()}, DType::float64);
    if (stage_ == RowFormula::Stage::mix && formula_->mix == RowFormula::Mix::constant) {
      in_blocks({in}, {out}, [&](Blocks& block, int rows) {
        formula_->evaluate(stage_, block[0].data(), block[1].data(), rows);
      });
      return out;
    }
    // Not by `evaluate`, which would count clamped points again.
    differentiate(in, out.clone(), out);
    return record(out, {in},
                  differentiable([*this, in](const Tensor& grad) { in.add_grad(gradient(in, grad)); }), op_);
  }

 private:
  using Blocks = std::array<std::array<RowFormula::Column, RowLayout::max_inputs>, 5>;

  // Calls work(blocks, rows) with a block of each of `read`, and then a block of zeros for each of `written`.
  static void in_blocks(const std::vector<Tensor>& read, const std::vector<Tensor>& written,
                        const std::function<void(Blocks&, int)>& work) {
    const Index count = read.front().width();
    parallel_for(count, RowFormula::block_rows, [&](Index first, Index end) {
      Blocks blocks{};
      auto* block = blocks.data();
      for (const Tensor& columns : read) {
        // Padding lanes repeat the last row, so that they hold only valid inputs.
        for (Index k = 0; k < columns.rows(); ++k) {
          const double* values = columns.data<const double>() + k * count;
          std::fill(std::copy(values + first, values + end, (*block)[k].begin()), (*block)[k].end(),
                    values[end - 1]);
        }
        ++block;
      }
      work(blocks, static_cast<int>(end - first));
      for (const Tensor& columns : written) {
        for (Index k = 0; k < columns.rows(); ++k)
          std::copy_n((*block)[k].begin(), end - first, columns.data<double>() + k * count + first);
        ++block;
      }
    });
  }

  // Fills `out`, and returns the gradient of `in`.
  Tensor differentiate(const Tensor& in, const Tensor& out_grad, const Tensor& out) const {
    Tensor in_grad = Tensor::empty(in.shape(), DType::float64);
    in_blocks({in, out_grad}, {out, in_grad}, [&](Blocks& block, int rows) {
      formula_->differentiate(stage_, block[0].data(), block[2].data(), block[1].data(), block[3].data(),
                              rows);
    });
    return in_grad;
  }

  Tensor gradient(const Tensor& in, const Tensor& out_grad) const {
    const Tensor in_grad = differentiate(in, out_grad, Tensor::empty(out_grad.shape(), DType::float64));
    const auto backward = [*this, in, out_grad, in_grad](const Tensor& direction) {
      const Tensor by_out_grad = Tensor::empty(out_grad.shape(), DType::float64);
      const Tensor by_in = Tensor::empty(in.shape(), DType::float64);
      try {
        in_blocks({in, direction, out_grad}, {by_out_grad, by_in}, [&](Blocks& block, int rows) {
          formula_->differentiate_twice(stage_, block[0].data(), block[1].data(), block[2].data(),
                                        block[3].data(), block[4].data(), rows);
        });
        require_same_slope(out_grad * by_out_grad, in_grad * direction);
      } catch (const InputError& error) {
        throw InputError("{} has no second derivative: {}", op_, error.what());
      }
      out_grad.add_grad(by_out_grad);
      in.add_grad(by_in);
    };
    return record(in_grad, {in, out_grad}, backward, "the gradient of " + op_);
  }

  std::string op_;
  std::shared_ptr<const RowFormula> formula_;
  RowFormula::Stage stage_;
};

}  // namespace

void refuse_first_order_chain() {
  throw InputError(
      "received chain(x, value, derivative), expected the second derivative as a fourth argument");
}

void RowFormula::differentiate_twice(Stage /*stage*/, const Column* /*in*/, const Column* /*direction*/,
                                     const Column* /*out_grad*/, Column* /*out_change*/,
                                     Column* /*in_grad_change*/, int /*rows*/) const {
  throw InputError("received a RowFormula without differentiate_twice, expected one that defines it");
}

Tensor composed_row_op(const std::string& op, const std::shared_ptr<const RowFormula>& formula,
                       const std::vector<Tensor>& arguments, const Shape& rows) {
  const RowLayout& layout = formula->layout;
  const auto scalars = std::span(arguments).last(layout.scalars);
  std::array<Tensor, 4> vectors;
  for (std::size_t i = 0; i < arguments.size() - scalars.size(); ++i)
    vectors.at(i) = cast(arguments[i].on(nullptr), DType::float64);
  const auto vector = [&](Row row) -> Tensor& { return vectors.at(static_cast<std::size_t>(row)); };

  const auto coefficients_of = [&](RowFormula::Stage stage) {
    std::vector<Tensor> in;
    for (int k = 0; k < layout.dots.size; ++k) {
      const Tensor& left = vector(layout.dots[k].left);
      const Tensor& right = vector(layout.dots[k].right);
      // The products with w read as zero until it is mixed.
      in.push_back(left.defined() && right.defined() ? sum(left * right, -1) : Tensor::scalar(0));
    }
    for (const Tensor& scalar : scalars) in.push_back(cast(scalar.on(nullptr), DType::float64));
    for (Tensor& column : in) column = reshape(broadcast_to(column, rows), {rows.size()});
    std::vector<Tensor> out = unstack(FormulaStage(op, formula, stage)(stack(in)));
    for (Tensor& column : out) column = reshape(column, rows);
    return out;
  };
  if (formula->mix != RowFormula::Mix::none) {
    const std::vector<Tensor> mix = coefficients_of(RowFormula::Stage::mix);
    vector(Row::w) = as_column(mix[0]) * vector(Row::x) + as_column(mix[1]) * vector(Row::y);
  }
  const std::vector<Tensor> coefficients = coefficients_of(RowFormula::Stage::result);
  Tensor result = coefficients.front();
  for (int k = 0; k < layout.terms.size; ++k) {
    const Tensor term = as_column(coefficients[k]) * vector(layout.terms[k]);
    result = k == 0 ? term : result + term;
  }
  return cast(result, arguments.front().dtype());
}

}  // namespace horo
