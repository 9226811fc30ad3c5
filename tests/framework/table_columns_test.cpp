#include <set>

#include <horo/framework/data/columns/dates.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

using Words = std::vector<std::string>;
using Numbers = std::vector<double>;

// A table with the column x and a label, all of it for training.
ReadTable with_cells(const Words& cells, const std::string& settings = "") {
  std::string text = "x\tother\tlabel\n";
  for (std::size_t row = 0; row < cells.size(); ++row)
    text += fmt::format("{}\t{}\t{}\n", cells[row], row % 3, row % 2 == 0 ? "a" : "b");
  return {text, "validation: 0, test: 0, scale: none, " + settings};
}

Words repeated(const Words& cells, int times) {
  Words all;
  for (int k = 0; k < times; ++k) all.insert(all.end(), cells.begin(), cells.end());
  return all;
}

TEST_CASE("a gap among numbers gets the median and an indicator, however it is spelled") {
  const std::string gap =
      GENERATE("", "NA", "NaN", "nan", "N/A", "#N/A", "null", "<NA>", "None", "?", "-", ".");
  CAPTURE(gap);
  const ReadTable table = with_cells({"1", gap, "100", "3"});
  CHECK(table.feature("x") == Numbers{1, 3, 100, 3});
  CHECK(table.feature("x is missing") == Numbers{0, 1, 0, 0});
}

TEST_CASE("data.missing takes the place of the usual spellings") {
  CHECK(with_cells({"1", "-9999", "5", "3"}, "missing: [-9999]").feature("x") == Numbers{1, 3, 5, 3});
  CHECK(with_cells({"NA", "EU", "EU", "NA"}, "missing: []").feature("x=NA") == Numbers{1, 0, 0, 1});
  CHECK(with_cells({"NA", "EU", "EU", "NA"}).feature("x=(missing)") == Numbers{1, 0, 0, 1});
}

TEST_CASE("numbers are read as spreadsheets format them") {
  CHECK(with_cells({"1,234.5", "12", "-1,000,000", "0.5"}).feature("x") == Numbers{1234.5, 12, -1e6, 0.5});
  CHECK(with_cells({"1.234,5", "12", "-3,25", "0,5"}).feature("x") == Numbers{1234.5, 12, -3.25, 0.5});
  CHECK(with_cells({"12.3%", "100 %", "-5%", "0%"}).feature("x") == Numbers{0.123, 1, -0.05, 0});
  CHECK(with_cells({"$5", "($7.50)", "-$1,200", "$0"}).feature("x") == Numbers{5, -7.5, -1200, 0});
  CHECK_REFUSED(with_cells({"$5", "$6", "€7", "$8"}), ":4: column");
  CHECK(with_cells({"$5", "$ -", "$7", "$8"}).feature("x") == Numbers{5, 0, 7, 8});
  CHECK_REFUSED(with_cells({"5%", "0", "7", "8%"}), ":4: column");
}

TEST_CASE("a point groups thousands beside decimal commas, and is ambiguous between semicolons") {
  const std::string settings = "validation: 0, test: 0, scale: none, ";
  CHECK(ReadTable("x;y;label\n1.167;1,5;a\n2.000;2;b\n836;3;a\n", settings).feature("x") ==
        Numbers{1167, 2000, 836});
  const std::string either = "x;label\n1.167;a\n2.000;b\n836;a\n";
  CHECK_REFUSED(ReadTable(either), "data.decimal_comma");
  CHECK(ReadTable(either, settings + "decimal_comma: true").feature("x") == Numbers{1167, 2000, 836});
  CHECK(ReadTable(either + "0.5;b\n", settings).feature("x") == Numbers{1.167, 2, 836, 0.5});
}

TEST_CASE("measurements with several kinds of censored value are refused, not left out") {
  Words cells{"<0.5", "<1", ">100", "trace", "high"};
  for (int k = 0; k < 300; ++k) cells.push_back(fmt::format("{}.5", k));
  CHECK_REFUSED(with_cells(cells), "'<0.5'");
}

TEST_CASE("a first column of repeated names holds categories") {
  const ReadTable table("name,x,label\n" +
                        fmt::format("{}", fmt::join(repeated({"ann,1,a\n", "bo,2,b\n", "bo,3,a\n"}, 4), "")));
  CHECK(table->encoding.schema.feature_names() == Words{"x", "name=ann", "name=bo"});
  CHECK_HAS(table.said, "data.group");
}

TEST_CASE("a stray word among numbers is refused by its cell, however far down it is") {
  Words cells = repeated({"1", "2", "", "4"}, 200);
  const std::size_t row = GENERATE(1, 700);
  cells[row] = "ten";
  const std::string message = error_of([&] { with_cells(cells); });
  CHECK_HAS(message, fmt::format(":{}: column", row + 2));
  CHECK_HAS(message, "'ten'");
  CHECK_HAS(message, "'x'");
  CHECK(with_cells(cells, "categories: [x]").feature("x=ten").at(row) == 1);
}

TEST_CASE("booleans are one feature") {
  CHECK(with_cells({"TRUE", "false", "True", "FALSE"}).feature("x") == Numbers{1, 0, 1, 0});
  const ReadTable table = with_cells({"yes", "no", "", "Yes"});
  CHECK(table.feature("x is missing") == Numbers{0, 0, 1, 0});
  CHECK_HAS(table.said, "holds booleans");
  CHECK(with_cells({"F", "N", "T", "F"}).feature("x=N") == Numbers{0, 1, 0, 0});
}

// The values are Python's: (datetime(...) - datetime(1970, 1, 1)) / timedelta(days=1).
TEST_CASE("dates and times are days since 1970, in any usual spelling") {
  for (const char* cell : {"2024-03-31", "2024/3/31", "31/03/2024", "31.03.2024", "31 Mar 2024", "31-MAR-24",
                           "March 31, 2024", "2024-03-31T00:00:00Z", "2024-03-31 02:00:00+02:00"}) {
    CAPTURE(cell);
    CHECK(parse_date(cell, true) == 19813);
  }
  CHECK(parse_date("03/31/2024 6:00 PM", false) == 19813.75);
  CHECK(parse_date("06:00", true) == 0.25);
  for (const char* cell :
       {"2024-04", "04/2024", "Apr-24", "April 2024", "2024Q2", "01.04.24", "Monday, April 1, 2024"}) {
    CAPTURE(cell);
    CHECK(parse_date(cell, true) == 19814);
  }
  for (const char* cell : {"2023-02-29", "2024", "1.5", "A/5", "1.2.10", "2024Q5", "2024-03-31 or so"})
    CHECK_FALSE(parse_date(cell, true));
}

TEST_CASE("a date gives its moment, and its place in each cycle that the rows go round") {
  const ReadTable table = with_cells({"1970-01-01", "1970-01-03", "1970-01-15", "1970-01-09"});
  CHECK(table->encoding.schema.feature_names() == Words{"other", "x", "x week sine", "x week cosine"});
  CHECK(table.feature("x") == Numbers{0, 2, 14, 8});
  CHECK_CLOSE(vector_of(table.feature("x week sine")),
              (Numbers{0, 0.9749279121818236, 0, 0.7818314824680298}), 1e-15);
}

TEST_CASE("the order of day and month comes from the column, or else must be set") {
  CHECK(with_cells({"01/02/1970", "13/01/1970", "01/01/1970", "02/01/1970"}).feature("x") ==
        Numbers{31, 12, 0, 1});
  const Words either{"01/02/1970", "03/01/1970", "01/01/1970", "02/01/1970"};
  CHECK_REFUSED(with_cells(either), "data.day_first");
  CHECK(with_cells(either, "day_first: false").feature("x") == Numbers{1, 59, 0, 31});
  CHECK_REFUSED(with_cells({"2020-01-01", "2020-01-02", "2020-02-30", "2020-01-04"}), ":4: column");
}

TEST_CASE("years of two digits go in the century that keeps them together") {
  CHECK_HAS(with_cells({"3/15/41", "3/15/55", "3/15/70", "3/15/99"}).said, "from 1941-03-15 to 1999-03-15");
  CHECK_HAS(with_cells({"3/15/98", "3/15/05", "3/15/24", "3/15/31"}).said, "from 1998-03-15 to 2031-03-15");
  CHECK_REFUSED(with_cells({"20-01-26", "20-03-02", "21-01-15", "21-02-11"}), "may start with the year");
}

TEST_CASE("rare categories are pooled, and many get codes") {
  const auto words = [](int count) {
    Words all;
    for (int k = 0; k < count; ++k) all.push_back(fmt::format("w{}", k));
    return repeated(all, 5);
  };
  Words cells = words(12);
  cells.insert(cells.begin(), {"rare", "rarer"});
  const ReadTable few = with_cells(cells);
  CHECK(few->samples.features.width() == 1 + 12 + 1);
  CHECK(std::ranges::count(few.feature("x=(other)"), 1) == 2);
  CHECK(few->samples.codes.empty());

  const ReadTable many = with_cells(words(300));
  CHECK(many->samples.features.width() == 1 + 20 + 1);
  REQUIRE(many->samples.codes.size() == 1);
  CHECK(std::set(many->samples.codes[0].begin(), many->samples.codes[0].end()).size() == 300);
}

TEST_CASE("a rare spelling joins its category, and two common ones stay apart") {
  Words cells = repeated({"AA", "Aa", "red"}, 8);
  cells[0] = "Red";
  const ReadTable table = with_cells(cells);
  CHECK(table->encoding.schema.feature_names() == Words{"other", "x=AA", "x=Aa", "x=red"});
  CHECK(table.feature("x=red").front() == 1);
}

TEST_CASE("identifiers, free text and constant words are left out, and the run says so") {
  std::string text = "name,note,site,order,x,label\n";
  for (int row = 0; row < 40; ++row)
    text +=
        fmt::format("n{0},remark {0},here,{1},{2},{3}\n", row, 40 - row, row % 5, row % 2 == 0 ? "a" : "b");
  const ReadTable table(text);
  CHECK(table->encoding.schema.feature_names() == Words{"x"});
  for (const char* column : {"note", "site", "order"}) CHECK_HAS(table.said, column);
  CHECK(ReadTable(text, "numbers: [order]")->encoding.schema.feature_names() == Words{"order", "x"});
}

TEST_CASE("encoders learn from the training rows alone") {
  const ReadTable table(
      "t,x,c,label\n1,1,p,a\n2,,q,b\n3,5,p,a\n4,3,q,b\n5,900,new,a\n6,900,new,b\n7,,p,a\n8,900,p,b\n",
      "time: t, test: 0.5, validation: 0, scale: none");
  CHECK(table.feature("x").at(6) == 3);
  CHECK(table->encoding.schema.feature_names() == Words{"t", "x", "x is missing", "c=p", "c=q"});
}

TEST_CASE("a saved encoding reads new rows as the old, and says what it has not seen") {
  const std::string header = "x,c,flag,day,label\n";
  const std::string rows = "1,p,yes,2020-01-01,a\n,q,no,2020-01-20,b\n5,p,,2021-03-09,a\n3,,no,,b\n";
  const ReadTable table(header + rows, "validation: 0, test: 0");
  const TableEncoding loaded = TableEncoding::load(table->encoding.save());
  const Scratch scratch;
  std::string warnings;
  const auto read = [&](const std::string& text) {
    const Options data =
        registry().parse<DataKind>("{type: table, path: " + scratch.write("new", text) + "}");
    return loaded.read(data, Labels::ignored,
                       {0, f64, true, {.warn = [&](const std::string& said) { warnings += said; }}});
  };
  CHECK(read(header + rows).features.to_vector() == table->samples.features.to_vector());
  CHECK(warnings.empty());
  CHECK(read(header + "1,z,yes,2020-01-01,a\n").rows() == 1);
  CHECK_HAS(warnings, "'z' is not among the categories");
  CHECK_REFUSED(read(header + "1,p,perhaps,2020-01-01,a\n"), "'perhaps'");
}

TEST_CASE("rows without a label are counted and left out, and the others keep their numbers") {
  const ReadTable table("x,label\n1,a\n2,\n3,b\n4,NA\n5,a\n6,b\n", "validation: 0, test: 0, scale: none");
  CHECK(table.feature("x") == Numbers{1, 3, 5, 6});
  CHECK(table->samples.all_names() == Words{"0", "2", "4", "5"});
  CHECK_HAS(table.said, "2 rows have no label");
}

TEST_CASE("scaling is shared for columns in one unit, and by column otherwise") {
  const auto table_with = [](double first_unit) {
    std::string text;
    for (int column = 0; column < 20; ++column) text += fmt::format("c{},", column);
    text += "label\n";
    for (int row = 0; row < 100; ++row) {
      for (int column = 0; column < 20; ++column)
        text += fmt::format("{},", (column == 0 ? first_unit : 1) * test_random().normal());
      text += row % 2 == 0 ? "a\n" : "b\n";
    }
    return ReadTable(text);
  };
  const auto ratio_of_units = [](const ReadTable& table) {
    return table->encoding.scaler.units().at(0) / table->encoding.scaler.units().at(1);
  };
  CHECK(ratio_of_units(table_with(2)) == 1);
  CHECK(ratio_of_units(table_with(1000)) == Approx(1000).epsilon(0.3));
}

TEST_CASE("sparse counts share a factor, unless one column dwarfs the rest") {
  const double first_unit = GENERATE(1, 1e5);
  std::string text;
  for (int row = 0; row < 100; ++row) {
    text += fmt::format("{},", first_unit * static_cast<double>(test_random().below(20)));
    for (int column = 1; column < 300; ++column) text += test_random().below(6) == 0 ? "1," : "0,";
    text += row % 2 == 0 ? "a\n" : "b\n";
  }
  CHECK_HAS(ReadTable(text, "label: -1").said, first_unit == 1 ? "are sparse" : "scaled by itself");
}

// scikit-learn's RobustScaler gives (x - 3) / 2.
TEST_CASE("robust scaling ignores an outlier, and quantile scaling draws it in") {
  const Tensor column({5, 1}, {1, 2, 3, 4, 1000});
  const auto scaled = [&](Scaler::Method method) {
    return Scaler::load(Scaler(FeatureMatrix(column), indices(5), method, 1).save())
        .apply(column.clone(), f64);
  };
  const Tensor robust = scaled(Scaler::Method::robust);
  CHECK_CLOSE(robust / robust.at(3) * 0.5, (Numbers{-1, -0.5, 0, 0.5, 498.5}), 1e-12);
  const Tensor quantile = scaled(Scaler::Method::quantile);
  CHECK(quantile.at(4) == Approx(-quantile.at(0)));
  CHECK(std::ranges::is_sorted(quantile.to_vector()));
}

}  // namespace
}  // namespace horo::testing
