#include "viz/scene/debug_overlay.h"

#include <backends/imgui_impl_opengl2.h>
#include <imgui.h>

#include <algorithm>

#include "viz/scene/scene_renderer.h"

namespace twinbench {
namespace {

constexpr float margin = 8;
constexpr float windowWidth = 310;

void showSection(const DebugSection& section) {
  // The title may hold a joint's name, so it is text and not an ImGui label.
  ImGui::TextColored({0.55F, 0.78F, 1, 1}, "%s", section.title.c_str());
  for (const auto& [label, value] : section.rows) {
    ImGui::TextDisabled("%s", label.c_str());
    ImGui::SameLine(0.48F * windowWidth);
    ImGui::TextUnformatted(value.c_str());
  }
}

void showFlag(const char* label, mjtByte& flag) {
  bool on = flag != 0;
  ImGui::Checkbox(label, &on);
  flag = on ? 1 : 0;
}

void showFlags(SceneRenderer& renderer) {
  if (!ImGui::CollapsingHeader("Display flags")) {
    return;
  }
  for (const int flag : {mjVIS_JOINT, mjVIS_INERTIA, mjVIS_COM, mjVIS_CONTACTPOINT, mjVIS_CONVEXHULL,
                         mjVIS_TENDON, mjVIS_TEXTURE, mjVIS_TRANSPARENT, mjVIS_STATIC}) {
    showFlag(mjVISSTRING[flag][0], renderer.options().flags[flag]);
  }
  for (const int flag : {mjRND_SHADOW, mjRND_REFLECTION, mjRND_WIREFRAME, mjRND_SKYBOX}) {
    showFlag(mjRNDSTRING[flag][0], renderer.scene().flags[flag]);
  }
}

}  // namespace

DebugOverlay::DebugOverlay(double pixelRatio) : context_(ImGui::CreateContext()) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  ImFontConfig font;
  font.SizePixels = 13 * static_cast<float>(pixelRatio);
  io.Fonts->AddFontDefault(&font);
  io.FontGlobalScale = 1 / static_cast<float>(pixelRatio);
  ImGui::StyleColorsDark();
  ImGui::GetStyle().WindowRounding = 4;
  ImGui::GetStyle().ItemSpacing.y = 2;
  ImGui::GetStyle().Colors[ImGuiCol_TextDisabled] = {0.72F, 0.72F, 0.72F, 1};
  ImGui_ImplOpenGL2_Init();
}

DebugOverlay::~DebugOverlay() {
  ImGui::SetCurrentContext(context_);
  ImGui_ImplOpenGL2_Shutdown();
  ImGui::DestroyContext(context_);
}

bool DebugOverlay::pointerEvent(QPointF position, bool pressed, float wheelSteps) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.MousePos = {static_cast<float>(position.x()), static_cast<float>(position.y())};
  io.MouseWheel += wheelSteps;
  pressUnseen_ = pressUnseen_ || (pressed && !pressed_);
  pressed_ = pressed;
  if (io.WantCaptureMouse || area_.contains(position)) {
    framesToSettle_ = 3;
  }
  return area_.contains(position);
}

bool DebugOverlay::draw(const std::vector<DebugSection>& sections, SceneRenderer& renderer, QSize size,
                        double pixelRatio) {
  ImGui::SetCurrentContext(context_);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(size.width()), static_cast<float>(size.height())};
  io.DisplayFramebufferScale = {static_cast<float>(pixelRatio), static_cast<float>(pixelRatio)};
  io.MouseDown[0] = pressed_ || pressUnseen_;
  pressUnseen_ = false;

  ImGui_ImplOpenGL2_NewFrame();
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({margin, margin});
  ImGui::SetNextWindowSizeConstraints({windowWidth, 0}, {windowWidth, io.DisplaySize.y - 2 * margin});
  ImGui::Begin("Debug", nullptr,
               ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoTitleBar);
  showFlags(renderer);
  for (const DebugSection& section : sections) {
    showSection(section);
  }
  area_ = {margin, margin, ImGui::GetWindowWidth(), ImGui::GetWindowHeight()};
  ImGui::End();
  ImGui::Render();
  ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
  framesToSettle_ = std::max(framesToSettle_ - 1, 0);
  return framesToSettle_ > 0;
}

}  // namespace twinbench
