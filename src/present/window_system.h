#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "present/gl_context.h"

// All that differs between GLX, EGL, WGL and CGL.

struct _cl_device_id;    // NOLINT(bugprone-reserved-identifier): OpenCL's own name
struct _cl_platform_id;  // NOLINT(bugprone-reserved-identifier)
struct _cl_context;      // NOLINT(bugprone-reserved-identifier)

namespace mscope {

/// Makes GL's symbols global. GLFW keeps them local, and rusticl and Intel's driver look for them
/// by name. Call it before the first context is made.
void expose_gl_libraries();

/// Whether the choice between GLX and EGL exists on this system.
bool has_gl_api_choice();

/// "GLX", "EGL", "WGL" or "CGL", for the current context.
std::string current_binding();

/// The properties, ending in 0, of an OpenCL context that shares with the current GL context.
std::vector<intptr_t> sharing_properties(_cl_platform_id* platform);

/// Makes such a context. Returns null and sets `error` on failure.
_cl_context* create_sharing_context(_cl_platform_id* platform, _cl_device_id* device, int* error);

/// The device that a platform says draws the current context, or null. It is not to be trusted
/// until it is found among the platform's devices.
_cl_device_id* ask_for_display_device(_cl_platform_id* platform);

/// A function of the OpenCL loader that old loaders lack, or null.
void* find_loader_function(const char* name);

/// An EGL context with no window system, made current. Throws std::runtime_error.
std::unique_ptr<GlContext> open_surfaceless_context();

/// Loads GL for the current context, and notes its facts for GlContext::display().
void adopt_current_context(void (*(*find_function)(const char*))());

}  // namespace mscope
