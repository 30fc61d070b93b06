#include "present/shader/shader_painter.h"

#include <fmt/format.h>
#include <glad/gl.h>

#include <atomic>
#include <future>

#include "base/parallel.h"
#include "engine/cpu/paint.h"
#include "present/window_system.h"

namespace mscope {

namespace {

std::atomic<ShaderPainter*> open_painter = nullptr;

/// Every OpenGL 3.3 allows textures of this size, and one draw stays far from any watchdog.
constexpr Size shader_tile{1024, 512};
constexpr int shader_palette_size = 1024;

struct TexelFormat {
  GLint stored;
  GLenum components;
  GLenum type;
};
constexpr TexelFormat count_texel{GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT};
constexpr TexelFormat float_texel{GL_R32F, GL_RED, GL_FLOAT};
constexpr TexelFormat light_texel{GL_RGB32F, GL_RGB, GL_FLOAT};

void set_scene(const ShaderProgram& program, const ShaderScene& scene, uint64_t limit) {
  const auto set = [&](auto setter, const char* name, auto... values) {
    setter(program.location(name), values...);
  };
  set(glUniform2ui, "ms_limit", limit & UINT32_MAX, limit >> 32U);
  set(glUniform1f, "ms_palette_offset",
      scene.colouring.offset - std::floor(scene.colouring.offset) + 0.5 / shader_palette_size);
  set(glUniform4f, "ms_fit", scene.fit.low, scene.fit.spread, Fit::first_level,
      Fit::bins_per_level);
  static_assert(Fit::bins == 32, "shaders/user_colour.frag has this number too");
  set(glUniform1fv, "ms_share_below", Fit::bins + 1, scene.fit.share_below.data());
  set(glUniform2f, "ms_step", scene.step.real(), scene.step.imag());
  set(glUniform2i, "ms_picture", scene.picture.width, scene.picture.height);
  set(glUniform1f, "ms_seconds", scene.seconds);
  set(glUniform1f, "ms_zoom_log2", 1 - scene.radius.log2());
}

std::vector<kernel::Colour> sampled_palette(const Palette& palette) {
  std::vector<kernel::Colour> colours(shader_palette_size);
  for (int i = 0; i < shader_palette_size; ++i) {
    const auto [r, g, b] = palette.unrounded_at(static_cast<double>(i) / shader_palette_size);
    colours[i] = {static_cast<float>(r / 255), static_cast<float>(g / 255),
                  static_cast<float>(b / 255)};
  }
  return colours;
}

std::unique_ptr<GlContext> open_context_for_shaders() {
  std::unique_ptr<GlContext> context;
  // EGL comes first, since a job that needs no display should not end when the display does.
  try {
    context = open_surfaceless_context();
  } catch (const std::runtime_error& failure) {
    std::string why_not;
    context = GlContext::open_hidden(GlApi::automatic, &why_not);
    if (!context) {
      throw std::runtime_error(fmt::format(
          "a shader needs OpenGL 3.3, but {}, and {}. On a Linux server, install Mesa's EGL "
          "(Debian's libegl1 and libgl1-mesa-dri). The built-in looks need no OpenGL",
          failure.what(), why_not));
    }
  }
  context->release_current();
  return context;
}

}  // namespace

/// The textures that a shader reads, and the framebuffer that it draws in. They are bound for as
/// long as the context lasts, and go with it.
class ShaderPainter::Tile {
 public:
  Tile() {
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, shader_tile.width, shader_tile.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  }

  /// Gives a sampler the texels of `size`, from rows that are `stride` texels apart.
  void upload(const ShaderProgram& program, const char* sampler, TexelFormat format,
              const void* texels, Size size, int stride) {
    const int location = program.location(sampler);
    if (location < 0) return;
    // Unit 0 is left to any sampler that the user declares.
    const auto [entry, is_new] = units_.emplace(sampler, units_.size() + 1);
    glUniform1i(location, entry->second);
    glActiveTexture(GL_TEXTURE0 + entry->second);
    if (is_new) {
      GLuint texture = 0;
      glGenTextures(1, &texture);
      glBindTexture(GL_TEXTURE_2D, texture);
      const bool is_palette = entry->first == "ms_palette";
      for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, filter, is_palette ? GL_LINEAR : GL_NEAREST);
      const Size room = is_palette ? size : shader_tile;
      glTexImage2D(GL_TEXTURE_2D, 0, format.stored, room.width, room.height, 0, format.components,
                   format.type, nullptr);
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, stride);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, format.components, format.type,
                    texels);
  }

  void upload_channels(const ShaderProgram& program, const EscapeData& data, Rect rect) {
    const size_t first = Size{data.size.width, rect.y}.area() + rect.x;
    const auto channel = [&](const char* sampler, TexelFormat format, const auto& values) {
      if (!values.empty())
        upload(program, sampler, format, &values[first], rect.size(), data.size.width);
    };
    channel("ms_counts", count_texel, data.counts);
    channel("ms_fractions", float_texel, data.fractions);
    channel("ms_angles", float_texel, data.angles);
    channel("ms_distances_x", float_texel, data.distances_x);
    channel("ms_distances_y", float_texel, data.distances_y);
    channel("ms_periods", float_texel, data.periods);
  }

  void upload_built_in(const ShaderProgram& program, const Shading& shading, const EscapeData& data,
                       Rect rect) {
    built_in_.resize(rect.size().area());
    parallel_for(rect.height, [&](size_t row) {
      cpu::add_light(shading, cpu::view_of(data), rect.y + static_cast<int>(row), rect.x,
                     rect.x + rect.width, true, &built_in_[row * rect.width]);
    });
    upload(program, "ms_built_in", light_texel, built_in_.data(), rect.size(), rect.width);
  }

  /// Draws, and adds the light to rows that are `stride` pixels apart.
  void draw(Size size, Light* sums, size_t stride) {
    glViewport(0, 0, size.width, size.height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    drawn_.resize(size.area());
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_FLOAT, drawn_.data());
    const std::array<float, 4>* light = drawn_.data();
    for (int y = 0; y < size.height; ++y, sums += stride) {
      for (int x = 0; x < size.width; ++x, ++light) {
        sums[x] = {sums[x].r + (*light)[0], sums[x].g + (*light)[1], sums[x].b + (*light)[2]};
      }
    }
  }

 private:
  std::map<std::string, int> units_;  ///< The texture unit of each sampler.
  std::vector<Light> built_in_;
  std::vector<std::array<float, 4>> drawn_;
};

ShaderPainter::ShaderPainter(std::unique_ptr<GlContext> context) : context_(std::move(context)) {
  open_painter = this;
}

ShaderPainter::~ShaderPainter() {
  open_painter = nullptr;
  with_context([&] { programs_.clear(); });
}

ShaderPainter& ShaderPainter::instance() {
  ShaderPainter* const painter = open_painter;
  if (painter == nullptr) throw std::logic_error("no OpenGL context was opened for shaders");
  return *painter;
}

// The calling thread may have a context of its own, so the work runs on another.
void ShaderPainter::with_context(const std::function<void()>& work) {
  const std::scoped_lock lock(mutex_);
  std::async(std::launch::async, [&] {
    context_->make_current();
    const std::unique_ptr<GlContext, void (*)(GlContext*)> release(
        context_.get(), [](GlContext* context) { context->release_current(); });
    work();
  }).get();
}

const ShaderProgram& ShaderPainter::program_for(const UserShader& shader) {
  // Each save of a shader that is being edited makes a new program.
  constexpr size_t most_programs = 8;
  if (programs_.size() > most_programs) programs_.clear();
  return programs_.try_emplace(shader.source, shader).first->second;
}

void ShaderPainter::check(const UserShader& shader) {
  with_context([&] { program_for(shader).check_values(shader); });
}

void ShaderPainter::add_light(const ShaderScene& scene, const Shading& shading,
                              const EscapeData& data, Rect part, Light* sums) {
  const UserShader& shader = scene.colouring.shader.value();
  const bool reads_built_in = shader.mentions("KF_Colour");
  with_context([&] {
    if (!tile_) tile_ = std::make_unique<Tile>();
    const ShaderProgram& program = program_for(shader);
    program.use(shader);
    set_scene(program, scene, shading.parameters.limit);
    tile_->upload(program, "ms_palette", light_texel,
                  sampled_palette(scene.colouring.palette).data(), {shader_palette_size, 1}, 0);
    for (int y = 0; y < part.height; y += shader_tile.height) {
      for (int x = 0; x < part.width; x += shader_tile.width) {
        const Rect rect{part.x + x, part.y + y, std::min(shader_tile.width, part.width - x),
                        std::min(shader_tile.height, part.height - y)};
        const std::complex<float> origin(scene.origin +
                                         scene.step * std::complex<double>(rect.x, rect.y));
        glUniform2f(program.location("ms_origin"), origin.real(), origin.imag());
        tile_->upload_channels(program, data, rect);
        if (reads_built_in) tile_->upload_built_in(program, shading, data, rect);
        tile_->draw(rect.size(), sums + Size{data.size.width, rect.y}.area() + rect.x,
                    data.size.width);
      }
    }
    if (const GLenum code = glGetError(); code != GL_NO_ERROR) {
      throw std::runtime_error(
          fmt::format("OpenGL could not run {} (error {:#x})", shader.name, code));
    }
  });
}

void prepare_for_shader(const Colouring& colouring, std::unique_ptr<ShaderPainter>& painter) {
  if (!colouring.shader) return;
  if (!painter) painter = std::make_unique<ShaderPainter>(open_context_for_shaders());
  painter->check(*colouring.shader);
}

}  // namespace mscope
