// Preloaded, this shows the files under $SIMULATED_ROOT in place of those that describe the system.

#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <string_view>

namespace {

std::string redirected(const char* path) {
  const char* root = std::getenv("SIMULATED_ROOT");
  for (const char* start :
       {"/sys/bus/pci/devices", "/sys/module/", "/etc/os-release", "/etc/OpenCL"}) {
    if (root != nullptr && std::string_view(path).starts_with(start))
      return root + std::string(path);
  }
  return path;
}

template <class Result, class... Arguments>
Result call_next(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// The labels give these the C library's names, without clashing with its declarations.
void* open_folder(const char* path) asm("opendir");
int open_plainly(const char* path, int flags, unsigned mode) asm("open");
int open_at(int folder, const char* path, int flags, unsigned mode) asm("openat");
void* open_file(const char* path, const char* mode) asm("fopen");
void* open_large_file(const char* path, const char* mode) asm("fopen64");
int link_status(const char* path, void* status) asm("lstat");
long read_link(const char* path, char* target, size_t size) asm("readlink");

void* open_folder(const char* path) {
  return call_next<void*>("opendir", redirected(path).c_str());
}

int open_plainly(const char* path, int flags, unsigned mode) {
  return call_next<int>("open", redirected(path).c_str(), flags, mode);
}

int open_at(int folder, const char* path, int flags, unsigned mode) {
  return call_next<int>("openat", folder, redirected(path).c_str(), flags, mode);
}

void* open_file(const char* path, const char* mode) {
  return call_next<void*>("fopen", redirected(path).c_str(), mode);
}

void* open_large_file(const char* path, const char* mode) {
  return call_next<void*>("fopen64", redirected(path).c_str(), mode);
}

int link_status(const char* path, void* status) {
  return call_next<int>("lstat", redirected(path).c_str(), status);
}

long read_link(const char* path, char* target, size_t size) {
  return call_next<long>("readlink", redirected(path).c_str(), target, size);
}
