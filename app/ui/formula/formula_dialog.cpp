#include "app/ui/formula/formula_dialog.h"

#include <fmt/ranges.h>

#include <numeric>

#include "app/ui/widgets/widgets.h"
#include "fractal/analysis/whole_set.h"

namespace mscope {

namespace {

std::string phase_text(const Family& family, int power) {
  return fmt::format("{}^{}", family.name, power);
}

std::optional<Phase::Name> last_name(const Formula& formula) {
  return formula.is_typed() ? std::nullopt : formula.phases().back().name();
}

}  // namespace

bool FormulaDialog::draw() {
  if (const Formula& formula = navigation_.view().formula; formula != shown_) {
    shown_ = formula;
    phases_.clear();
    for (const Phase& phase : formula.phases()) phases_.push_back(phase.text());
    if (formula.is_typed()) phases_ = {formula.one_line()};
    entries_.resize(phases_.size());
    for (TextEntry& entry : entries_) entry.forget_refusal();
    if (const auto name = last_name(formula)) power_ = name->power;
  }
  const bool open = ui::begin_dialog("Formulas", 30, 0, {1, 0});
  draw_families();
  draw_power();
  ImGui::Spacing();
  draw_phases();
  ImGui::End();
  return open;
}

void FormulaDialog::replace_phases(size_t first, size_t end, std::vector<std::string> phases) {
  phases.insert(phases.begin(), phases_.begin(), phases_.begin() + first);
  phases.insert(phases.end(), phases_.begin() + end, phases_.end());
  View view = navigation_.view();
  view.formula = Formula::parse(fmt::format("{}", fmt::join(phases, ",")), "The formula");
  if (view.formula == navigation_.view().formula) return;
  navigation_.go_to(keep_place_ ? view : whole_set(view.formula, view.julia));
}

void FormulaDialog::draw_families() {
  if (!begin_tile_grid("families", 6.5F)) return;
  for (const Family& family : families()) {
    const std::string phase = phase_text(family, power_);
    const auto thumbnail = [&] {
      return thumbnails.get(phase, [phase] { return Location{whole_set(Formula::parse(phase))}; });
    };
    ImGui::TableNextColumn();
    ImGui::PushID(phase.c_str());
    if (draw_tile(fmt::format("formula {}", family.name), navigation_.colouring().palette,
                  thumbnail)) {
      const size_t kept = ImGui::GetIO().KeyShift ? phases_.size() : 0;
      notices_.attempt([&] { replace_phases(kept, phases_.size(), {phase}); });
    }
    ui::tip(fmt::format("{}; --formula {}\nShift+click adds it as a phase.", family.title, phase));
    const std::string text = power_ == 2 ? std::string(family.name) : phase;
    ui::paragraph(family.title,
                  std::ranges::count(phases_, text) > 0 ? theme::accent : theme::text);
    ImGui::PopID();
  }
  ImGui::EndTable();
}

void FormulaDialog::draw_power() {
  std::array<int, Phase::max_named_power - 1> powers{};
  std::iota(powers.begin(), powers.end(), 2);
  if (!ui::choice(
          "Power", power_, powers, [](int power) { return std::to_string(power); },
          "Of the pictures above, and of the last phase if it has a name")) {
    return;
  }
  if (const auto name = last_name(navigation_.view().formula)) {
    const std::string phase = phase_text(*name->family, power_);
    notices_.attempt([&] { replace_phases(phases_.size() - 1, phases_.size(), {phase}); });
  }
}

void FormulaDialog::draw_phases() {
  const float square = ImGui::GetFrameHeight();
  for (size_t i = 0; i < phases_.size(); ++i) {
    const std::string label = fmt::format("Phase {}", i + 1);
    ImGui::PushID(label.c_str());
    ImGui::BeginDisabled(phases_.size() == 1);
    if (ui::button("×##", "Remove this phase", square))
      notices_.attempt([&] { replace_phases(i, i + 1, {}); });
    ui::mark(label + " remove");
    ImGui::EndDisabled();
    ImGui::SameLine();
    ui::caption(label.c_str(), 4.6F);
    entries_[i].draw(label, phases_[i], {}, {},
                     [&](const std::string& text) { replace_phases(i, i + 1, {text}); });
    ImGui::PopID();
  }
  ImGui::BeginDisabled(phases_.size() == Formula::max_phases);
  if (ui::button("Add a phase", "A hybrid takes its phases in turn, one for each iteration")) {
    notices_.attempt([&] { replace_phases(phases_.size(), phases_.size(), {phases_.back()}); });
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  ui::checkbox("Keep the place", keep_place_, "Otherwise a new formula starts at its whole set");
  ui::paragraph(
      "A phase is a name, such as tricorn^3, or operations that end with add: absx, absy, negx, "
      "negy, sqr, store, mul and rot{degrees}.",
      theme::dim);
}

}  // namespace mscope
