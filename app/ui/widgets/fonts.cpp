#include "app/ui/widgets/fonts.h"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "app/ui/widgets/theme.h"
#include "app/ui/window/frame_pacer.h"
#include "base/files.h"
#include "base/process.h"
#include "embedded/font.h"

namespace mscope {

namespace {

/// A binary file that is shown as text must not fill the font's texture.
constexpr size_t max_requested_glyphs = 2000;

std::set<ImWchar> requested_glyphs;
bool has_new_requests = false;
std::map<std::string, std::string> system_fonts;  // The files' contents, by name.
std::set<unsigned> searched_blocks;

/// The system's fonts that may have the character.
std::vector<std::string> fonts_for([[maybe_unused]] ImWchar character) {
#if defined(_WIN32)
  const char* windows = std::getenv("WINDIR");
  const std::string folder = std::string(windows != nullptr ? windows : "C:/Windows") + "/Fonts/";
  return {folder + "segoeui.ttf", folder + "msyh.ttc", folder + "malgun.ttf",
          folder + "leelawui.ttf"};
#elif defined(__APPLE__)
  return {"/System/Library/Fonts/Supplemental/Arial Unicode.ttf"};
#else
  Process match(
      {"fc-match", {"-f", "%{file}\n", fmt::format(":charset={:x}:scalable=true", character)}});
  if (!match.wait(Clock::now() + std::chrono::seconds(2))) return {};
  const std::string log = match.log();
  return {log.substr(0, log.find('\n'))};
#endif
}

bool has_glyph(ImWchar character) {
#if IMGUI_VERSION_NUM >= 19200
  return ImGui::GetIO().Fonts->Fonts[0]->IsGlyphInFont(character);
#else
  return ImGui::GetIO().Fonts->Fonts[0]->FindGlyphNoFallback(character) != nullptr;
#endif
}

void load_system_fonts(ImWchar character) {
  // Neighbouring characters are of one script, so one search serves them all.
  if (!searched_blocks.insert(character < 0x3400 ? character >> 7 : character & 0xe000).second)
    return;
  try {
    for (const std::string& file : fonts_for(character)) {
      if (system_fonts.contains(file) || !std::filesystem::exists(file)) continue;
      std::string bytes = read_file(file, 64 << 20);
      // Dear ImGui reads only TrueType, OpenType and their collections.
      const std::string kind = bytes.substr(0, 4);
      if (kind == std::string("\0\1\0\0", 4) || kind == "OTTO" || kind == "ttcf")
        system_fonts[file] = std::move(bytes);
    }
  } catch (const std::exception&) {
    return;  // With no font for it, the character is drawn as a question mark.
  }
}

}  // namespace

void add_fonts(float scale) {
  // Latin, Greek and Cyrillic, then punctuation, arrows and the minus sign.
  static constexpr ImWchar usual[]{0x20,   0x17f,  0x391,  0x3c9,  0x400,  0x45f, 0x2013,
                                   0x2026, 0x2190, 0x2193, 0x2212, 0x2212, 0};
  static std::vector<ImWchar> others;
  others.clear();
  for (const ImWchar character : requested_glyphs) others.insert(others.end(), 2, character);
  others.push_back(0);

  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  const auto add = [&](std::string_view font, const ImWchar* ranges, float ems, bool merges) {
    config.MergeMode = merges;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
        const_cast<char*>(font.data()), static_cast<int>(font.size()),
        std::round(ems * std::round(theme::font_pixels * scale)), &config, ranges);
  };
  add(embedded::font(), usual, 1, false);
  if (!requested_glyphs.empty()) {
    add(embedded::font(), others.data(), 1, true);
    for (const auto& [file, bytes] : system_fonts) add(bytes, others.data(), 1, true);
  }
  static constexpr ImWchar in_labels[]{0x20, 0x7e, 0x2026, 0x2026, 0x2190, 0x2193, 0};
  add(embedded::font(), in_labels, theme::small_font_ems, false);
}

ImFont* small_font() { return ImGui::GetIO().Fonts->Fonts.back(); }

void request_glyphs(std::string_view text) {
  while (!text.empty()) {
    unsigned code = 0;
    const int length = ImTextCharFromUtf8(&code, text.data(), text.data() + text.size());
    text.remove_prefix(std::clamp<size_t>(length, 1, text.size()));
    const auto character = static_cast<ImWchar>(code);
    if (code < 0x180 || requested_glyphs.size() == max_requested_glyphs || has_glyph(character))
      continue;
    if (!requested_glyphs.insert(character).second) continue;
    has_new_requests = true;
    wake_window();
  }
}

bool add_requested_glyphs(float scale) {
  if (!std::exchange(has_new_requests, false)) return false;
  for (const ImWchar character : requested_glyphs) load_system_fonts(character);
  ImGui::GetIO().Fonts->Clear();
  add_fonts(scale);
  return true;
}

int missing_glyphs() {
  return static_cast<int>(std::ranges::count_if(requested_glyphs, std::not_fn(has_glyph)));
}

}  // namespace mscope
