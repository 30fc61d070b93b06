#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "app/command.h"

namespace mscope {

namespace {

/// Text that roff prints as it is.
std::string roff_text(std::string_view text) {
  std::string plain = "\\&";
  for (const char letter : text)
    plain += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
  return plain;
}

/// An option that several commands share is described under the first.
std::string section_of(const Command& command, std::set<std::string>& described) {
  std::string text = fmt::format(".SS {}\n{}.\n.PP\n.EX\n{}\n.EE\n", invocation(command),
                                 roff_text(command.summary), roff_text(command.examples));
  std::vector<std::string> shared;
  for (const Option& option : command.options) {
    if (described.insert(option.names + option.help).second) {
      text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff_text(option.names),
                          option.names == option.value_name ? "" : option.value_name,
                          roff_text(option.help));
    } else {
      shared.push_back(roff_text(option.names));
    }
  }
  return shared.empty() ? text
                        : text + fmt::format(".PP\nAs above: {}.\n", fmt::join(shared, ", "));
}

std::string manual_page(const std::vector<Command>& commands) {
  std::string sections;
  std::set<std::string> described;
  for (const Command& command : commands) sections += section_of(command, described);
  return fmt::format(R"(.TH MANDELSCOPE 1 "" "Mandelscope {}" "User Commands"
.nh
.ad l
.SH NAME
mandelscope \- explore the Mandelbrot set to any depth
.SH SYNOPSIS
\fBmandelscope\fR [\fICOMMAND\fR] [\fIFILE\fR...] [\fIoptions\fR]
.SH COMMANDS
Each takes \-\-help and \-\-version. When an option is repeated, the last one wins.
{}.SH EXIT STATUS
{}
.SH FILES
Settings, bookmarks and palettes are in \fI$XDG_CONFIG_HOME/mandelscope\fR.
What is in \fI$XDG_CACHE_HOME/mandelscope\fR is safe to delete.
.SH SEE ALSO
The manual in \fI/usr/share/doc/mandelscope\fR.
)",
                     MANDELSCOPE_VERSION, sections, exit_statuses);
}

}  // namespace

Command man_command(const std::vector<Command>& commands) {
  return {.name = "man",
          .summary = "Print the manual page, which lists every option",
          .examples = "mandelscope man | man -l -",
          .run = [&commands] {
            fmt::print("{}", manual_page(commands));
            return 0;
          }};
}

}  // namespace mscope
