#include "app/ui/colour/shader_panel.h"

#include <thread>

#include "base/error.h"
#include "base/files.h"
#include "io/places/shader_text.h"

namespace mscope {

namespace {

constexpr const char* shader_topic = "shader";

/// Editors save in many ways, some by replacing the file, so its time and size are compared.
auto stamp_of(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::pair(std::filesystem::last_write_time(file, ignored),
                   std::filesystem::file_size(file, ignored));
}

bool draw_uniform(const ShaderUniform& uniform, std::vector<double>& values) {
  const std::string id = "uniform " + uniform.name;
  bool changed = false;
  if (uniform.kind == ShaderUniform::Kind::flag && values.size() == 1) {
    bool on = values[0] != 0;
    changed = ui::checkbox(uniform.name.c_str(), on);
    ui::mark(id);
    values[0] = on ? 1 : 0;
  } else {
    const bool is_real = uniform.kind == ShaderUniform::Kind::real;
    ui::caption(ui::fitted(uniform.name, ui::em(6)).c_str());
    for (size_t i = 0; i < values.size(); ++i) {
      const std::string name = i == 0 ? id : fmt::format("{} {}", id, i + 1);
      if (i > 0) ImGui::SameLine();
      ImGui::SetNextItemWidth(ui::share_of_line(static_cast<int>(values.size() - i)));
      changed |=
          ImGui::DragScalar(("##" + name).c_str(), ImGuiDataType_Double, &values[i],
                            is_real ? 0.01F : 0.1F, nullptr, nullptr, is_real ? "%.3f" : "%.0f");
      ui::mark(name);
      ui::tip(uniform.name + ": drag, or double-click to type");
    }
  }
  return changed && std::ranges::all_of(values, [](double value) {
           return std::abs(value) <= UserShader::largest_value;
         });
}

}  // namespace

void ShaderPanel::set_shader(std::optional<UserShader> shader) {
  Colouring colouring = navigation_.colouring();
  colouring.shader = std::move(shader);
  navigation_.recolour(colouring);
}

// The window's own context compiles it, so that this never waits for a picture to be coloured.
void ShaderPanel::compile(const UserShader& shader) {
  const ShaderProgram program(shader);
  program.check_values(shader);
  uniforms_ = program.uniforms();
  compiled_source_ = shader.source;
  broken_file_.clear();
}

void ShaderPanel::open(const std::filesystem::path& path) {
  // The watch starts before the file is read, so that no save is missed.
  broken_file_ = std::filesystem::absolute(path);
  watched_file_.clear();
  follow_file();
  notices_.attempt(shader_topic, [&] {
    UserShader loaded = load_shader(path);
    compile(loaded);
    if (shader() && shader()->file == loaded.file) {
      for (const auto& [name, kind, initial] : uniforms_) {
        const auto old = shader()->values.find(name);
        if (old != shader()->values.end() && old->second.size() == initial.size())
          loaded.values.insert(*old);
      }
    }
    set_shader(std::move(loaded));
  });
}

void ShaderPanel::follow_file() {
  const std::filesystem::path file =
      broken_file_.empty() && shader() ? shader()->file : broken_file_;
  if (std::exchange(watched_file_, file) == file) return;
  watcher_.cancel();
  if (file.empty()) return;
  watcher_.start([this, file, stamp = stamp_of(file)](
                     const Progress&, const std::stop_token& stop) -> BackgroundJob::Finish {
    while (stamp_of(file) == stamp) {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      throw_if_stopped(stop);
    }
    return [this, file] { open(file); };
  });
}

bool ShaderPanel::compile_if_new() {
  if (!shader()) {
    if (!std::exchange(compiled_source_, {}).empty()) broken_file_.clear();
    return true;
  }
  if (shader()->source == compiled_source_ && !compiled_source_.empty()) return true;
  if (notices_.attempt(shader_topic, [&] { compile(*shader()); })) return true;
  broken_file_ = shader()->file;
  compiled_source_.clear();
  set_shader({});
  return false;
}

bool ShaderPanel::update() {
  watcher_.poll();
  if (navigation_.offered_shader) {
    in_question_ = std::exchange(navigation_.offered_shader, {});
    if (!dialogs_.is_open(question_)) dialogs_.toggle(question_);
  }
  const bool compiled = compile_if_new();
  follow_file();
  return compiled;
}

void ShaderPanel::ask_to_open() {
  chooser_.ask({"Open a shader", {".glsl", ".frag"}, "", [this](const auto& path) { open(path); }});
}

void ShaderPanel::ask_to_save() {
  chooser_.ask_to_save("Save the shader", {".glsl"}, navigation_.view(),
                       [this, saved = shader().value()](const std::filesystem::path& path) mutable {
                         write_file_atomically(path, saved.source, true);
                         saved.name = path.filename().string();
                         saved.file = std::filesystem::absolute(path);
                         broken_file_.clear();
                         set_shader(saved);
                       });
}

void ShaderPanel::draw_uniforms() {
  Colouring colouring = navigation_.colouring();
  auto& given = colouring.shader.value().values;
  for (const ShaderUniform& uniform : uniforms_) {
    std::vector<double> values =
        given.contains(uniform.name) ? given.at(uniform.name) : uniform.initial;
    if (values.size() == uniform.initial.size() && draw_uniform(uniform, values))
      given[uniform.name] = values;
  }
  navigation_.adjust(colouring);
}

void ShaderPanel::draw_settings() {
  if (!shader()) return;
  ui::text(ui::fitted(shader()->name, ui::share_of_line(1)));
  ui::tip(shader()->file.empty() ? "Save it as a file to edit it"
                                 : shader()->file.string() + " reloads whenever you save it");
  draw_uniforms();
  const float quarter = ui::share_of_line(4);
  const auto button = [&](const std::string& label, const char* explanation) {
    const bool pressed = ui::button((label + "##shader").c_str(), explanation, quarter);
    ui::mark(label + " shader");
    return pressed;
  };
  if (button("Open", "Another shader")) ask_to_open();
  ImGui::SameLine();
  if (button("Save", "As a file, which then reloads whenever you edit it")) ask_to_save();
  ImGui::SameLine();
  if (button("Reset", "Give the uniforms their initial values")) {
    UserShader reset = shader().value();
    reset.values.clear();
    set_shader(std::move(reset));
  }
  ImGui::SameLine();
  if (button("Remove", "Go back to the colouring below")) {
    notices_.clear(shader_topic);
    set_shader({});
  }
  ImGui::Separator();
}

bool ShaderPanel::draw_question() {
  bool open = ui::begin_dialog("Run this file's shader?", 34);
  ui::paragraph(
      "The file colours its picture with the program below. It cannot reach your files, but a "
      "faulty or hostile one can freeze the graphics driver.");
  if (ImGui::BeginChild("source", {0, ui::em(14)}, true, ImGuiWindowFlags_HorizontalScrollbar))
    ui::text(in_question_.value().source, theme::dim);
  ImGui::EndChild();
  const float half = ui::share_of_line(2);
  if (ui::button("Do not run it", "Keep the colours that are shown", half)) open = false;
  ImGui::SameLine();
  if (ui::button("Run it", {}, half)) {
    notices_.attempt(shader_topic, [&] {
      compile(in_question_.value());
      set_shader(in_question_);
    });
    open = false;
  }
  ImGui::End();
  return open;
}

}  // namespace mscope
