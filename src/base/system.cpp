#include "base/system.h"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <system_error>
#include <thread>
#include <utility>

#if defined(_WIN32)
#include <io.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#endif
#if defined(__MINGW32__)
#include <cxxabi.h>
#endif
#if defined(__APPLE__)
#include <mach-o/dyld.h>
#include <pthread.h>
#include <sys/sysctl.h>
#elif defined(__linux__)
#include <malloc.h>
#include <sched.h>
#endif

namespace mscope {

namespace fs = std::filesystem;

namespace {

/// An XDG variable decides on every system. The usual place is under the folder in `home_variable`.
fs::path own_folder(const char* variable, const char* under_home,
                    const char* home_variable = "HOME") {
  const char* base = std::getenv(variable);
  if (base != nullptr && fs::path(base).has_root_directory()) return fs::path(base) / "mandelscope";
  const char* home = std::getenv(home_variable);
  return (home != nullptr ? fs::path(home) : fs::temp_directory_path()) / under_home /
         "mandelscope";
}

}  // namespace

#if defined(__MINGW32__)

// As a thread ends, MinGW frees its thread_local objects and runs their destructors in the order
// in which those two mechanisms were first used. This makes the destructors come first.
[[gnu::constructor(101)]] static void order_thread_local_cleanup() {
  abi::__cxa_thread_atexit([](void* /*object*/) {}, nullptr, nullptr);
}

#endif

#if defined(_WIN32)

fs::path cache_folder() { return own_folder("XDG_CACHE_HOME", "", "LOCALAPPDATA"); }
fs::path config_folder() { return own_folder("XDG_CONFIG_HOME", "", "APPDATA"); }

fs::path executable_path() {
  std::wstring path(32768, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), static_cast<DWORD>(path.size())));
  return path;
}

void prepare_standard_streams() {
  AttachConsole(ATTACH_PARENT_PROCESS);
  for (const auto& [stream, name] :
       {std::pair{stdout, STD_OUTPUT_HANDLE}, std::pair{stderr, STD_ERROR_HANDLE}}) {
    // The C library set its streams up before there was a console.
    DWORD mode = 0;
    if (GetConsoleMode(GetStdHandle(name), &mode) != FALSE) std::freopen("CONOUT$", "w+", stream);
    if (_fileno(stream) >= 0) _setmode(_fileno(stream), _O_BINARY);
  }
  // In text mode, a piped picture would end at its first Ctrl-Z.
  if (_fileno(stdin) >= 0 && _isatty(_fileno(stdin)) == 0) _setmode(_fileno(stdin), _O_BINARY);
  std::setvbuf(stderr, nullptr, _IONBF, 0);
}

std::string loading_error(const std::string& library) {
  if (LoadLibraryA(library.c_str()) != nullptr) return "";
  return std::system_category().message(static_cast<int>(GetLastError()));
}

void show_fatal_error(const std::string& message) {
  if (GetFileType(GetStdHandle(STD_ERROR_HANDLE)) == FILE_TYPE_UNKNOWN) {
    MessageBoxA(nullptr, message.c_str(), "Mandelscope", MB_ICONERROR);
  } else {
    std::fprintf(stderr, "mandelscope: %s\n", message.c_str());
  }
}

std::string processor_name() {
  std::array<char, 256> name{"CPU"};
  DWORD size = name.size();
  RegGetValueA(HKEY_LOCAL_MACHINE, R"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)",
               "ProcessorNameString", RRF_RT_REG_SZ, nullptr, name.data(), &size);
  return name.data();
}

void lower_thread_priority() { SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST); }

void flush_to_disk(const fs::path& file) {
  HANDLE handle = CreateFileW(file.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return;
  FlushFileBuffers(handle);
  CloseHandle(handle);
}

#else

void prepare_standard_streams() {}

std::string loading_error(const std::string& library) {
  return dlopen(library.c_str(), RTLD_LAZY) != nullptr ? "" : dlerror();
}

void show_fatal_error(const std::string& message) {
  std::fprintf(stderr, "mandelscope: %s\n", message.c_str());
}

void flush_to_disk(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

#endif

#if defined(__APPLE__)

fs::path cache_folder() { return own_folder("XDG_CACHE_HOME", "Library/Caches"); }
fs::path config_folder() { return own_folder("XDG_CONFIG_HOME", "Library/Application Support"); }

fs::path executable_path() {
  std::array<char, 4096> path{};
  uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return path.data();
}

std::string processor_name() {
  std::array<char, 256> name{"CPU"};
  size_t size = name.size();
  sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0);
  return name.data();
}

void lower_thread_priority() { pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0); }

#endif

#if defined(__linux__)

fs::path cache_folder() { return own_folder("XDG_CACHE_HOME", ".cache"); }
fs::path config_folder() { return own_folder("XDG_CONFIG_HOME", ".config"); }

void ensure_writable_cache() {
  std::error_code error;
  // Drivers make their folders beside ours.
  fs::path nearest = cache_folder().parent_path();
  while (!fs::exists(nearest, error) && nearest != nearest.parent_path())
    nearest = nearest.parent_path();
  if (fs::is_directory(nearest, error) && access(nearest.c_str(), W_OK) == 0) return;

  // The cache holds code that gets run, so the folder must be this user's alone.
  const fs::path own = fs::temp_directory_path(error) / ("mandelscope-" + std::to_string(getuid()));
  if (error) return;
  mkdir(own.c_str(), S_IRWXU);
  struct stat status{};
  if (lstat(own.c_str(), &status) == 0 && status.st_uid == getuid() &&
      (status.st_mode & ~S_ISGID) == (S_IFDIR | S_IRWXU)) {
    setenv("XDG_CACHE_HOME", fs::absolute(own).c_str(), 1);
  }
}

fs::path executable_path() { return fs::read_symlink("/proc/self/exe"); }

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

static int available_threads() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

// On Linux a nice value belongs to a thread, and 0 means the calling one. At 19, any other busy
// program would leave the workers 1.5% of a core.
void lower_thread_priority() { setpriority(PRIO_PROCESS, 0, 7); }

void prefer_large_pages(void* memory, size_t bytes) {
  const size_t page = sysconf(_SC_PAGESIZE);
  const size_t skipped = page - reinterpret_cast<std::uintptr_t>(memory) % page;
  if (bytes > skipped)
    madvise(static_cast<char*>(memory) + skipped, bytes - skipped, MADV_HUGEPAGE);
}

#else

static int available_threads() {
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

void ensure_writable_cache() {}

void prefer_large_pages(void* /*memory*/, size_t /*bytes*/) {}

#endif

static int thread_limit = std::numeric_limits<int>::max();

void limit_threads(int most) { thread_limit = most; }

int processor_threads() { return std::min(available_threads(), thread_limit); }

double milliseconds_starved() {
  double longest = 0;
  std::error_code error;
  for (fs::directory_iterator thread("/proc/self/task", error);
       !error && thread != fs::directory_iterator(); thread.increment(error)) {
    double running = 0;
    double waiting = 0;
    std::ifstream(thread->path() / "schedstat") >> running >> waiting;
    longest = std::max(longest, waiting / 1e6);
  }
  return longest;
}

void return_free_memory() {
#if defined(__GLIBC__)
  // Left to itself, glibc raises these to the size of a frame, and malloc_trim spares the end of
  // each thread's pool.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 18);
  malloc_trim(0);
#endif
}

}  // namespace mscope
