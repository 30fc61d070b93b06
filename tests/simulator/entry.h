#pragma once

#include <algorithm>
#include <tuple>
#include <type_traits>

#include "tests/simulator/objects.h"

// Every call enters through a wrapper that counts it, applies the faults and returns its code.

namespace simulator {

/// Throws Refusal, crashes or hangs when a fault says so. `subject` is the call's first handle,
/// and `code` is the program or the kernel that the call is about, if there is one.
void enter(const char* call, const void* subject, const void* code = nullptr);
/// The same, for a call whose first argument does not lead to its device, such as clCreateContext.
void enter(const char* call, Device* device, bool shares);

/// The fault, if any, whose effect this thread's current call must carry out itself: "drop" or
/// "miscompute".
const Fault* take_silent_fault();

/// Records a build's options before the faults are looked at, since a fault may name them.
void note_options(cl_program program, const char* options);

template <size_t length>
struct CallName {
  constexpr CallName(const char (&name)[length]) { std::copy_n(name, length, text); }
  char text[length]{};
};

template <CallName name, auto function>
struct Entry;

template <CallName name, class Result, class... Arguments, Result (*function)(Arguments...)>
struct Entry<name, function> {
  static Result call(Arguments... arguments) {
    const std::tuple all(arguments...);
    try {
      set_code(all, CL_SUCCESS);
      if constexpr (std::string_view(name.text).starts_with("clRelease")) {
        // A program cannot recover from a failed release, so the object is released before any
        // fault is applied.
        const Result result = function(arguments...);
        enter_with(all);
        return result;
      } else {
        enter_with(all);
        return function(arguments...);
      }
    } catch (const Refusal& refusal) {
      set_code(all, refusal.code);
      if constexpr (std::is_pointer_v<Result>) {
        return nullptr;
      } else {
        return refusal.code;
      }
    }
  }

 private:
  using All = std::tuple<Arguments...>;

  static void enter_with(const All& all) {
    using First = std::tuple_element_t<0, All>;
    if constexpr (std::is_same_v<First, cl_uint>) {
      enter(name.text, std::get<0>(all) > 0 ? std::get<1>(all)[0] : nullptr);  // A list of events.
    } else if constexpr (std::string_view(name.text) == "clEnqueueNDRangeKernel") {
      enter(name.text, std::get<cl_command_queue>(all), std::get<cl_kernel>(all));
    } else if constexpr (std::string_view(name.text) != "clCreateContext") {
      if constexpr (std::string_view(name.text) == "clBuildProgram")
        note_options(std::get<cl_program>(all), std::get<const char*>(all));
      enter(name.text, std::get<0>(all), std::get<0>(all));
    }
  }

  static void set_code([[maybe_unused]] const All& all, [[maybe_unused]] cl_int code) {
    constexpr size_t last = sizeof...(Arguments) - 1;
    if constexpr (std::is_same_v<std::tuple_element_t<last, All>, cl_int*>) {
      if (std::get<last>(all) != nullptr) *std::get<last>(all) = code;
    }
  }
};

#define SIMULATE(name, function) table.name = Entry<#name, function>::call

void add_platform_calls(cl_icd_dispatch& table);
void add_context_calls(cl_icd_dispatch& table);
void add_memory_calls(cl_icd_dispatch& table);
void add_program_calls(cl_icd_dispatch& table);
void add_sharing_calls(cl_icd_dispatch& table);

/// Null when the platform lacks it.
void* sharing_extension(const Platform& platform, std::string_view name);

/// Checks the GL part of a context's properties, and says whether there is one.
bool names_gl_context(const cl_context_properties* properties, const Platform& platform);

/// Checks that a shared image's texture is as it was when it was shared.
void check_texture(const Memory& image);
void delete_own_texture(const Memory& image);

/// An RGBA8 image backed by PoCL. The program gets a handle to it only from publish().
std::shared_ptr<Memory> make_image(const std::shared_ptr<Context>& context, size_t width,
                                   size_t height);

}  // namespace simulator
