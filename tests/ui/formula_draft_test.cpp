#include "app/ui/formula/formula_draft.h"

#include <gmock/gmock.h>

#include "app/ui/formula/parameter_control.h"
#include "app/ui/inspect/inspector.h"
#include "fractal/analysis/whole_set.h"
#include "io/places/formula_library.h"

namespace mscope {
namespace {

TEST(FormulaDraft, AFaultNamesItsFieldAndItsPlace) {
  const auto fault_of = [](const FormulaDraft& draft) {
    const DraftFault fault = read_draft(draft, {}, true).fault.value_or(DraftFault{});
    return std::tuple(fault.message, fault.in_start, fault.place.value_or(999));
  };
  using testing::FieldsAre;
  using testing::StartsWith;
  EXPECT_THAT(fault_of({"z² + (c"}), FieldsAre("This ( is never closed.", false, 6));
  EXPECT_THAT(fault_of({"z^3 + z + c", "  1 + )"}), FieldsAre(StartsWith("A value is"), true, 6));
  EXPECT_THAT(fault_of({"A {\n z = 0:\n z = sinn(z)\n}"}),
              FieldsAre(StartsWith("Line 3: "), false, 17));
  EXPECT_THAT(fault_of({" "}), FieldsAre(StartsWith("Type a step"), false, 999));
}

TEST(FormulaDraft, ValuesOutlastTheirLettersAndAStartOutlastsAnEntry) {
  FormulaDraft draft{"z^3 + b*z + c", "0.5", {{"a", "0.7,0.1"}}};
  EXPECT_EQ(read_draft(draft, {}, true).formula, Formula::parse(draft.text).with_start("0.5"));
  draft.text = "A { z = pixel: z = z*z*z + z + pixel, |z| < 9 }";
  EXPECT_EQ(read_draft(draft, {}, true).formula, Formula::parse(draft.text));
  draft.text = "z^3 + a*z + c";
  EXPECT_EQ(read_draft(draft, {}, true).formula,
            Formula::parse(draft.text).with_start("0.5").with_parameter("a", "0.7,0.1"));
}

TEST(FormulaDraft, OnlyNewStatementsMoveTheView) {
  const View view{.formula = Formula::parse("z^3 + a*z + c")};
  EXPECT_FALSE(read_draft({"z^3+a*z+c ", "", {{"a", "2"}}}, view, false).view);
  EXPECT_FALSE(read_draft({"z^4 + a*z + c"}, view, true).view);
  const DraftReading reading = read_draft({"z^4 + a*z + c"}, view, false);
  EXPECT_EQ(reading.view, whole_set(reading.formula));
  EXPECT_EQ(read_draft({"nova"}, view, false).view, find_library_formula("nova")->location().view);
}

TEST(FormulaDraft, ColoursForRootsComeAndGoUnlessTheUserChoseOthers) {
  const View newton = find_library_formula("newton")->location().view;
  const Location roots = with_formula_view({}, newton);
  EXPECT_EQ(roots.colouring, (Colouring{.density = 0.125, .angle_shift = 1}));
  EXPECT_EQ(with_formula_view(roots, {}), Location());
  EXPECT_EQ(with_formula_view({{}, {.angle_shift = 0.5}}, newton).colouring.angle_shift, 0.5);
}

TEST(ParameterControl, ASliderHoldsItsValueAndGivesFewDigits) {
  for (const auto& [value, reach] :
       {std::pair{0.0, 2.0}, {0.7, 2}, {2, 4}, {100, 128}, {0.0625, 0.25}}) {
    EXPECT_EQ(slider_reach(value), reach) << value;
  }
  EXPECT_EQ(dragged_text(0.70049, 2), "0.7");
  EXPECT_EQ(dragged_text(-1e-9, 2), "0");
  EXPECT_EQ(dragged_text(-0.061234, 0.25), "-0.0612");
}

TEST(Inspector, SaysWhetherATypedOrbitConvergesOrEscapes) {
  const auto fate_at = [](const char* text, const char* re) {
    const View view{.re = Decimal::parse(re), .formula = Formula::parse(text)};
    return describe_fate(follow_point(view, {2, 2}, {1, 1}, 100), view.formula, 100);
  };
  using testing::StartsWith;
  EXPECT_THAT(fate_at("z - (z^3 - 1)/(3z^2)", "2"), StartsWith("Its orbit converges to about 1 "));
  EXPECT_THAT(fate_at("z^3 - z + c", "2"), StartsWith("Its orbit escapes"));
}

}  // namespace
}  // namespace mscope
