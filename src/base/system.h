#pragma once

#include <filesystem>
#include <string>

namespace mscope {

/// The program's own folders, which may not exist yet. They follow XDG on Linux.
std::filesystem::path cache_folder();
std::filesystem::path config_folder();

/// On Linux with a read-only home, moves this program's cache and its drivers' to the temporary
/// folder. PoCL offers no device without one. Call it before any thread starts.
void ensure_writable_cache();

std::filesystem::path executable_path();

/// Makes the standard streams carry bytes unchanged. On Windows, it also joins the console of the
/// shell that started the program, if one did.
void prepare_standard_streams();

/// Loads a shared library. Returns the system's reason when it cannot, and otherwise nothing.
std::string loading_error(const std::string& library);

/// Prints the reason why the program ends. On Windows with no console, it opens a message box.
void show_fatal_error(const std::string& message);

std::string processor_name();

/// The number of hardware threads that this process may run on, up to limit_threads().
int processor_threads();
/// Call it before any thread starts.
void limit_threads(int most);

/// The longest that any thread of this process has waited for a processor; 0 where it is unknown.
double milliseconds_starved();

/// Lets the window's thread win against the calling one, and against threads that it starts.
void lower_thread_priority();

void flush_to_disk(const std::filesystem::path& file);

/// Asks for large pages in a big, untouched allocation, which makes first use several times faster.
void prefer_large_pages(void* memory, size_t bytes);

/// Hands freed memory back to the system. glibc otherwise keeps it, in a pool for each thread.
void return_free_memory();

}  // namespace mscope
