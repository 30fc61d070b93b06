#include "app/ui/widgets/offscreen.h"

#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <stdexcept>

#include "app/ui/window/gl.h"
#include "present/texture.h"

namespace mscope::ui {

Image paint_offscreen(ImU32 background, const std::function<Size(ImDrawList&)>& paint) {
  ImDrawList list(ImGui::GetDrawListSharedData());
  list._ResetForNewFrame();
#if IMGUI_VERSION_NUM >= 19200
  list.PushTexture(ImGui::GetIO().Fonts->TexRef);
#else
  list.PushTextureID(ImGui::GetIO().Fonts->TexID);
#endif
  list.PushClipRect({0, 0}, {16384, 16384});
  const Size size = paint(list);

  ImDrawData data;
  data.Valid = true;
  data.DisplaySize = ImVec2(size.width, size.height);
  data.FramebufferScale = {1, 1};
#if IMGUI_VERSION_NUM >= 18973
  data.AddDrawList(&list);
#else
  ImDrawList* lists[]{&list};
  data.CmdLists = lists;
  data.CmdListsCount = 1;
#endif
#if IMGUI_VERSION_NUM >= 19200
  data.Textures = &ImGui::GetPlatformIO().Textures;
#endif

  const Texture target(size);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.name(), 0);
  const bool usable = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
  if (usable) {
    const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(background | IM_COL32_A_MASK);
    glClearBufferfv(GL_COLOR, 0, &colour.x);
    // The back end puts the top of a picture in the last row, and a Texture has it in the first.
    for (ImDrawVert& vertex : list.VtxBuffer) vertex.pos.y = data.DisplaySize.y - vertex.pos.y;
    ImGui_ImplOpenGL3_RenderDrawData(&data);
  }
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glDeleteFramebuffers(1, &framebuffer);
  if (!usable) throw std::runtime_error("OpenGL cannot draw a picture of this size");
  return {size, target.download()};
}

}  // namespace mscope::ui
