// Fractint's .frm files, each of which holds many formulas.

#include <algorithm>

#include "io/fractint/built_in_types.h"
#include "io/fractint/fractint.h"

namespace mscope {

namespace {

FileEntry read_frm_entry(const BracedBlock& block) {
  const FormulaEntry entry = FormulaEntry::of(block);
  ParWords words(entry.settings);
  words.set_default("corners", "-2/2/-1.5/1.5");
  View view = ParFrame(words).view;
  view.formula = entry.with_values_of(words);
  if (words.has("maxiter")) view.iterations = steps_of(nullptr, words);
  return {.name = entry.name, .loaded = {.location = {view}}};
}

}  // namespace

bool is_frm(const TextFile& file) {
  return std::ranges::any_of(file.blocks, [](const BracedBlock& block) {
    const FormulaEntry entry = FormulaEntry::of(block);
    // Ultra Fractal's formulas look alike, but have #pixel.
    return entry.mentions("pixel") && entry.mentions("=") && !entry.mentions("#") &&
           is_formula_entry(block);
  });
}

std::vector<FileEntry> read_frm(const TextFile& file) {
  return entries_of_blocks(file.blocks, is_formula_entry, read_frm_entry);
}

}  // namespace mscope
