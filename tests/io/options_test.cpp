#include "io/options/options.h"

#include <fmt/format.h>

#include <set>

#include "tests/io/support.h"

namespace mscope {
namespace {

/// A valid value that is not `usual`.
std::string another_value(const OptionFacts& option, const std::string& usual) {
  if (!option.words.empty()) return option.words[usual == option.words[0] ? 1 : 0];
  if (option.type == OptionType::toggle) return usual == "true" ? "false" : "true";
  if (option.type == OptionType::colour) return "#102030";
  if (option.key == "fractint.ranges") return "3/-2/9";
  if (option.type == OptionType::text) return option.key == "fps" ? "25" : "tricorn";
  return option.type == OptionType::whole_number ? "5" : "0.625";
}

template <class Target>
void expect_every_row_to_be_stored(const OptionTable<Target>& table) {
  std::set<std::string> keys;
  for (const OptionOf<Target>& option : table) {
    EXPECT_TRUE(keys.insert(option.key).second) << option.key;
    // These two are parts of a typed formula, and typed_formula_test.cpp stores them with one.
    if (option.key == "start" || option.key == "parameters") continue;
    Target changed{};
    const std::string value = another_value(option, option.get({}));
    option.set(changed, value, option.key);
    EXPECT_EQ(option.get(changed), value);
    EXPECT_NE(changed, Target{}) << option.key;

    TomlWriter file;
    write_options(table, changed, file);
    const Fields fields = Fields::from_toml(file.text(), "a file");
    EXPECT_EQ(read_options(table, fields, ""), changed) << option.key;
    EXPECT_THAT(fields.unread(), testing::IsEmpty());
    EXPECT_THAT([&] { option.set(changed, "nonsense", "the name"); }, refuses("the name"));
  }
}

TEST(Options, EveryRowChangesItsTargetAndSurvivesAFile) {
  expect_every_row_to_be_stored(view_options());
  expect_every_row_to_be_stored(colour_options());
  expect_every_row_to_be_stored(picture_options());
  expect_every_row_to_be_stored(film_options());
  expect_every_row_to_be_stored(stop_options());
}

TEST(Formats, EveryEndingThatIsOfferedHasItsWriter) {
  EXPECT_THAT(endings_for(Purpose::location), testing::ElementsAre(".toml", ".f3.toml", ".kfr"));
  EXPECT_FALSE(format_for(Purpose::location, "a.F3.toml").holds_whole_location);
  const ScratchFolder folder;
  for (const std::string& ending : endings_for(Purpose::film)) {
    if (!is_named_for(Purpose::picture, ending)) continue;
    const std::filesystem::path path = folder / ("a" + ending).c_str();
    save_pixels(path, {1, 1}, std::vector{0U}, location_to_text(unusual_location()));
    EXPECT_EQ(load_location(path).location, unusual_location()) << ending;
  }
}

}  // namespace
}  // namespace mscope
