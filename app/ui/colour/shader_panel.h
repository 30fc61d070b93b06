#pragma once

#include "app/ui/files/file_chooser.h"
#include "app/ui/navigation/navigation.h"
#include "app/ui/widgets/dialogs.h"
#include "app/ui/widgets/notices.h"
#include "present/shader/shader_program.h"

namespace mscope {

/// The user's shader in the window: opening it, following its file, its uniforms, and the question
/// whether to run one that came inside a file.
class ShaderPanel {
 public:
  ShaderPanel(Navigation& navigation, Dialogs& dialogs, FileChooser& chooser, Notices& notices)
      : navigation_(navigation), dialogs_(dialogs), chooser_(chooser), notices_(notices) {}

  /// Call once a frame, before the panes get the colouring. A shader that does not compile is taken
  /// out of it, and then this returns false.
  bool update();

  /// When the file does not compile, this shows the errors and the colours stay as they are.
  void open(const std::filesystem::path& path);

  void ask_to_open();
  /// It draws nothing without a shader.
  void draw_settings();

 private:
  const std::optional<UserShader>& shader() const { return navigation_.colouring().shader; }
  void set_shader(std::optional<UserShader> shader);
  /// Throws InputError.
  void compile(const UserShader& shader);
  bool compile_if_new();
  void follow_file();
  void ask_to_save();
  void draw_uniforms();
  bool draw_question();

  Navigation& navigation_;
  Dialogs& dialogs_;
  FileChooser& chooser_;
  Notices& notices_;

  std::string compiled_source_;
  std::vector<ShaderUniform> uniforms_;  ///< Of that source.
  std::filesystem::path broken_file_;    ///< It is followed, in the hope that the user mends it.
  std::filesystem::path watched_file_;
  BackgroundJob watcher_;
  std::optional<UserShader> in_question_;
  const Dialog question_{"shader", [this] { return draw_question(); }};
};

}  // namespace mscope
