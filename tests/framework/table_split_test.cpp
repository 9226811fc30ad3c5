#include <set>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

// Row r is of patient r / 6 and of day (199 - r) / 2. Every tenth is rare.
std::string visits() {
  std::string text = "patient,day,x,label\n";
  for (int row = 0; row < 200; ++row)
    text +=
        fmt::format("p{},{},{},{}\n", row / 6, (199 - row) / 2, row % 7, row % 10 == 0 ? "rare" : "common");
  return text;
}

TEST_CASE("a split by group keeps each group in one part, and out of the features") {
  const ReadTable table(visits(), "group: patient");
  std::map<Index, std::set<const std::vector<Index>*>> parts_of;
  for (const std::vector<Index>* part : {&table->split.train, &table->split.validation, &table->split.test}) {
    CHECK_FALSE(part->empty());
    for (const Index row : *part) parts_of[row / 6].insert(part);
  }
  CHECK(parts_of.size() == 34);
  for (const auto& [patient, parts] : parts_of) CHECK(parts.size() == 1);
  CHECK(table->encoding.schema.feature_names() == std::vector<std::string>{"day", "x"});
}

TEST_CASE("a few groups with a target each are still split, and 7.0 is the group 7") {
  std::string text = "g,x,y\n";
  for (int row = 0; row < 400; ++row)
    text += fmt::format("{}{},{},{}\n", row % 10, row < 200 ? "" : ".0", row % 7, row % 10);
  const Scratch scratch;
  CHECK_HAS(horo_command({"run", "regressor", "data.path=" + scratch.write("t.csv", text), "data.label=y",
                          "data.group=g", "--dry-run"})
                .err,
            "7 groups for training, 1 for validation, 2 for testing");
}

TEST_CASE("a split by time tests on the latest rows, in every fold") {
  const std::string settings = GENERATE("", "folds: 4, fold: 1", "folds: 4, fold: 4");
  const Split split = ReadTable(visits(), "time: day, " + settings)->split;
  CHECK(split.test.size() == 40);
  CHECK(split.test.back() / 2 < split.validation.front() / 2);
  CHECK(split.validation.back() / 2 < split.train.front() / 2);
}

TEST_CASE("the folds test each row once, and share out a rare class") {
  std::multiset<Index> tested;
  for (int fold = 1; fold <= 5; ++fold) {
    const Split split = ReadTable(visits(), fmt::format("folds: 5, fold: {}", fold))->split;
    tested.insert(split.test.begin(), split.test.end());
    CHECK(std::ranges::count_if(split.test, [](Index row) { return row % 10 == 0; }) == 4);
    CHECK(split.train.size() + split.validation.size() + split.test.size() == 200);
  }
  CHECK(std::vector(tested.begin(), tested.end()) == indices(200));
}

TEST_CASE("a split that cannot be made is refused") {
  CHECK_REFUSED(ReadTable(visits(), "group: patient, time: day"), "one way of splitting");
  CHECK_REFUSED(ReadTable(visits(), "folds: 3, fold: 4"), "data.folds to be at least that");
  CHECK_REFUSED(ReadTable(visits() + ",1,1,rare\n", "group: patient"), ":202: column");
  CHECK_REFUSED(ReadTable("t,x,label\n1,1,a\n1,2,b\n1,3,a\n1,4,b\n", "time: t"), "more different times");
}

}  // namespace
}  // namespace horo::testing
