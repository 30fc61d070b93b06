#pragma once

#include <filesystem>
#include <string>

namespace mscope {

/// The program's own folders, which may not exist yet. They follow XDG on Linux.
std::filesystem::path cache_folder();
std::filesystem::path config_folder();

std::filesystem::path executable_path();

std::string processor_name();

/// The number of hardware threads that this process may run on.
int processor_threads();

/// The processor time that this process has used.
double milliseconds_worked();

/// Lets the window's thread win against the calling one, and against threads that it starts.
void lower_thread_priority();

void flush_to_disk(const std::filesystem::path& file);

/// Asks for large pages in a big, untouched allocation, which makes first use several times faster.
void prefer_large_pages(void* memory, size_t bytes);

/// Hands freed memory back to the system. glibc otherwise keeps it, in a pool for each thread.
void return_free_memory();

}  // namespace mscope
