#include "app/ui/files/system_file_dialog.h"

#include <cctype>
#include <cstdlib>
#include <system_error>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

#ifdef _WIN32
#include <windows.h>
// commdlg.h needs windows.h first.
#include <commdlg.h>
#endif

namespace mscope {

namespace fs = std::filesystem;

namespace {

#ifdef _WIN32

std::wstring widened(const std::string& text) {
  return fs::path(std::u8string(text.begin(), text.end())).wstring();
}

std::optional<fs::path> show_system_dialog(const FileRequest& request, const fs::path& folder,
                                           const std::stop_token& stop) {
  std::wstring patterns;
  for (const std::string& ending : request.endings) patterns += L"*" + widened(ending) + L";";
  const std::wstring filter =
      patterns + L'\0' + patterns + L'\0' + L"All files" + L'\0' + L"*" + L'\0';
  const std::wstring title = widened(request.title);
  std::wstring file = widened(request.name);
  file.resize(32768);
  OPENFILENAMEW dialog{};
  dialog.lStructSize = sizeof dialog;
  dialog.lpstrFilter = filter.c_str();
  dialog.lpstrFile = file.data();
  dialog.nMaxFile = static_cast<DWORD>(file.size());
  dialog.lpstrInitialDir = folder.c_str();
  dialog.lpstrTitle = title.c_str();
  dialog.Flags = OFN_EXPLORER | OFN_NOCHANGEDIR | OFN_OVERWRITEPROMPT | OFN_HIDEREADONLY;
  const std::stop_callback close(stop, [thread = GetCurrentThreadId()] {
    EnumThreadWindows(
        thread, [](HWND window, LPARAM) { return PostMessageW(window, WM_CLOSE, 0, 0); }, 0);
  });
  const bool chosen = request.name.empty() ? GetOpenFileNameW(&dialog) : GetSaveFileNameW(&dialog);
  if (!chosen && CommDlgExtendedError() != 0) return std::nullopt;
  return fs::path(chosen ? file.c_str() : L"");
}

#else

/// The desktop's own programs for the dialog, the best first. As separate programs they keep a
/// toolkit out of this one, which would otherwise load it for every command.
std::vector<ProcessPlan> dialog_programs(const FileRequest& request, const fs::path& folder) {
  const bool saving = !request.name.empty();
#ifdef __APPLE__
  // The texts are passed as arguments, so that they are never read as a script.
  const std::string script =
      std::string("on run a\nactivate\nPOSIX path of (choose file ") +
      (saving ? "name default name (item 3 of a) " : "") +
      "with prompt (item 1 of a) default location (POSIX file (item 2 of a)))\nend run";
  return {{"osascript", {"-e", script, request.title, folder.string(), request.name}}};
#else
  std::string patterns;
  for (std::string ending : request.endings) {
    patterns += " *" + ending;
    for (char& letter : ending) letter = static_cast<char>(std::toupper(letter));
    patterns += " *" + ending;
  }
  const std::string start = (folder / request.name).string();
  ProcessPlan zenity{"zenity",
                     {"--file-selection", "--title=" + request.title, "--filename=" + start,
                      "--file-filter=Suitable files |" + patterns, "--file-filter=All files | *"}};
  if (saving) zenity.arguments.insert(zenity.arguments.end(), {"--save", "--confirm-overwrite"});
  const ProcessPlan kdialog{
      "kdialog",
      {"--title", request.title, saving ? "--getsavefilename" : "--getopenfilename", start,
       "Suitable files (" + patterns.substr(1) + ")\nAll files (*)"}};
  if (std::getenv("KDE_FULL_SESSION") != nullptr) return {kdialog, zenity};
  return {zenity, kdialog};
#endif
}

std::optional<fs::path> show_system_dialog(const FileRequest& request, const fs::path& folder,
                                           const std::stop_token& stop) {
  for (const ProcessPlan& plan : dialog_programs(request, folder)) {
    try {
      Process dialog(plan);
      const ProcessEnd end = dialog.wait(Clock::time_point::max(), stop).value();
      // The log has standard output first, and then the toolkit's warnings.
      const std::string log = dialog.log();
      if (end.succeeded() && log.starts_with('/')) return log.substr(0, log.find('\n'));
      // Status 1 means Cancel, but GTK also gives it when it cannot reach the display.
      if (end.status == 1 && lower_case(log).find("open display") == std::string::npos) return "";
    } catch (const std::system_error&) {
      continue;  // It is not installed.
    }
  }
  return std::nullopt;
}

#endif

}  // namespace

std::optional<fs::path> ask_system_for_file(const FileRequest& request, const fs::path& folder,
                                            const std::stop_token& stop) {
  if (std::getenv("MANDELSCOPE_NO_SYSTEM_DIALOG") != nullptr) return std::nullopt;
  std::optional<fs::path> answer = show_system_dialog(request, folder, stop);
  throw_if_stopped(stop);
  return answer;
}

}  // namespace mscope
