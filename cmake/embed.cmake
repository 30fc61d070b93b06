# Writes OUTPUT, a C++ file whose function NAME returns the bytes of FILES.
set(hex "")
foreach(file IN LISTS FILES)
  file(READ ${file} part HEX)
  string(APPEND hex "${part}")
endforeach()
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace mscope::embedded {
static const unsigned char bytes[] = {${bytes}0};
std::string_view ${NAME}() { return {reinterpret_cast<const char*>(bytes), sizeof bytes - 1}; }
}
")
