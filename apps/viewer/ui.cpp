#include "viewer/ui.h"

#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

namespace
{
const ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove;
ImVec2 square_corner;
float square_side;

ImU32 color_of(uint32_t rgba)
{
    return IM_COL32(rgba >> 24, rgba >> 16 & 255, rgba >> 8 & 255, rgba & 255);
}

ImVec2 in_square(const float *place)
{
    return {square_corner.x + place[0] * square_side, square_corner.y + place[1] * square_side};
}
} // namespace

bool ui_open(SDL_Window *window, SDL_GLContext context)
{
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
    ImGui::GetStyle().Colors[ImGuiCol_WindowBg].w = 0.88f;

    /* Where the system does not scale windows itself, a tall screen needs larger letters. */
    SDL_DisplayMode mode;
    if (SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window), &mode) == 0 && mode.h > 1600) {
        ImFontConfig font;
        font.SizePixels = 26;
        ImGui::GetIO().Fonts->AddFontDefault(&font);
        ImGui::GetStyle().ScaleAllSizes(2);
    }
    return ImGui_ImplSDL2_InitForOpenGL(window, context) &&
           ImGui_ImplOpenGL3_Init("#version 330 core");
}

void ui_close(void)
{
    if (!ImGui::GetCurrentContext())
        return;
    if (ImGui::GetIO().BackendRendererUserData)
        ImGui_ImplOpenGL3_Shutdown();
    if (ImGui::GetIO().BackendPlatformUserData)
        ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

bool ui_handle(const SDL_Event *event)
{
    const bool of_mouse = event->type >= SDL_MOUSEMOTION && event->type <= SDL_MOUSEWHEEL;
    if (of_mouse && SDL_GetRelativeMouseMode())
        return false;
    ImGui_ImplSDL2_ProcessEvent(event);
    return of_mouse ? ImGui::GetIO().WantCaptureMouse
                    : event->type == SDL_KEYDOWN && ui_is_typing();
}

bool ui_is_typing(void)
{
    return ImGui::GetIO().WantTextInput;
}

void ui_begin_frame(void)
{
    ImGuiIO &io = ImGui::GetIO();
    io.ConfigFlags = SDL_GetRelativeMouseMode() ? io.ConfigFlags | ImGuiConfigFlags_NoMouse
                                                : io.ConfigFlags & ~ImGuiConfigFlags_NoMouse;
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

void ui_end_frame(void)
{
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void ui_begin_column(const char *name, float width)
{
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    width *= ImGui::GetFontSize() / 13;
    ImGui::SetNextWindowPos({screen.x - width, 0});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y});
    ImGui::Begin(name, nullptr,
                 (FIXED & ~ImGuiWindowFlags_NoScrollbar) | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PushItemWidth(width * 0.55f);
}

void ui_begin_box(const char *name)
{
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::Begin(name, nullptr, FIXED | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PushItemWidth(0);
}

void ui_end(void)
{
    ImGui::PopItemWidth();
    ImGui::End();
}

bool ui_section(const char *name, bool open_at_first)
{
    return ImGui::CollapsingHeader(name, open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void ui_text(const char *text)
{
    ImGui::TextUnformatted(text);
}

void ui_warning(const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, color_of(0xffc060ff));
    ImGui::TextWrapped("%s", text);
    ImGui::PopStyleColor();
}

void ui_same_line(float letters)
{
    ImGui::SameLine(letters * ImGui::CalcTextSize("m").x);
}

bool ui_button(const char *name)
{
    return ImGui::Button(name);
}

bool ui_checkbox(const char *name, bool *value)
{
    return ImGui::Checkbox(name, value);
}

bool ui_slider(const char *name, double *value, double min, double max, bool logarithmic)
{
    return ImGui::SliderScalar(
        name, ImGuiDataType_Double, value, &min, &max, max > 50 ? "%.0f" : "%.2f",
        ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
}

bool ui_choice(const char *name, int *index, const char *const *choices, int count)
{
    return ImGui::Combo(name, index, choices, count);
}

bool ui_line(const char *name, char *text, size_t capacity)
{
    return ImGui::InputText(name, text, capacity, ImGuiInputTextFlags_EnterReturnsTrue);
}

void ui_graph(const char *caption, const float *values, int count, int first, float most)
{
    ImGui::PlotHistogram("##graph", values, count, first, caption, 0, most,
                         {ImGui::GetContentRegionAvail().x, 4 * ImGui::GetFontSize()});
}

void ui_bar(const char *caption, double share)
{
    ImGui::ProgressBar(static_cast<float>(share),
                       {ImGui::CalcItemWidth() / 2, ImGui::GetFontSize()}, "");
    ImGui::SameLine();
    ImGui::TextUnformatted(caption);
}

void ui_begin_square(void)
{
    square_corner = ImGui::GetCursorScreenPos();
    square_side = ImGui::GetContentRegionAvail().x;
    const float far[] = {1, 1};
    ImGui::GetWindowDrawList()->PushClipRect(square_corner, in_square(far), true);
}

void ui_square_rectangle(const float corners[4], uint32_t color)
{
    const ImVec2 low = in_square(corners), high = in_square(corners + 2);
    const float gap = high.x - low.x > 3 ? 1 : 0;
    ImGui::GetWindowDrawList()->AddRectFilled(low, {high.x - gap, high.y - gap}, color_of(color));
}

void ui_square_line(const float ends[4], uint32_t color)
{
    ImGui::GetWindowDrawList()->AddLine(in_square(ends), in_square(ends + 2), color_of(color), 2);
}

void ui_end_square(void)
{
    ImGui::GetWindowDrawList()->PopClipRect();
    ImGui::Dummy({square_side, square_side});
}

void ui_swatch(const char *name, uint32_t color)
{
    ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(color_of(color)), "%s", name);
}
