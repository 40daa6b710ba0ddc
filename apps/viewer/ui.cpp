#include "viewer/ui.h"

#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>
#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <unistd.h>

namespace
{
const float LINE = 15; /* points */
const uint32_t TONES[] = {0xe8ecf0ff, 0x98a4b0ff, 0xffc060ff};

struct {
    ImDrawList *list;
    float x, y, width, height;
} draw_area;
SDL_FRect panes[UI_MIDDLE + 1]; /* where each pane was last drawn */
/* Key releases are held back for a frame, or Dear ImGui would miss a quick press. */
SDL_Event releases[16];
int release_count;
float styled_zoom, styled_density;

ImU32 color_of(uint32_t rgba)
{
    return IM_COL32(rgba >> 24, rgba >> 16 & 255, rgba >> 8 & 255, rgba & 255);
}

ImVec2 on_easel(const float *place)
{
    return {draw_area.x + place[0] * draw_area.width, draw_area.y + place[1] * draw_area.height};
}

void paint_on_picture()
{
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    draw_area = {ImGui::GetBackgroundDrawList(), 0, 0, screen.x, screen.y};
}

void set_style(float zoom)
{
    static const struct {
        uint32_t color;
        int count;
        ImGuiCol uses[6];
    } paints[] = {
        {TONES[UI_PLAIN], 1, {ImGuiCol_Text}},
        {0x10151ad8, 1, {ImGuiCol_WindowBg}},
        {0x181f26ff, 1, {ImGuiCol_PopupBg}},
        {0x00000000, 1, {ImGuiCol_ScrollbarBg}},
        {0xffffff16, 1, {ImGuiCol_FrameBg}},
        {0xffffff2c, 3, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_Button}},
        {0x4c9a7058, 1, {ImGuiCol_Header}},
        {0x4c9a70b0,
         5,
         {ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ButtonHovered,
          ImGuiCol_ButtonActive, ImGuiCol_SliderGrab}},
        {0x7cd8a0ff, 3, {ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}}};
    ImGuiStyle &style = ImGui::GetStyle();
    style = ImGuiStyle();
    for (const auto &paint : paints)
        for (int i = 0; i < paint.count; i++)
            style.Colors[paint.uses[i]] = ImGui::ColorConvertU32ToFloat4(color_of(paint.color));
    style.WindowRounding = 6;
    style.FrameRounding = style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.FramePadding = {5, 2};
    style.ItemSpacing = {8, 3};
    style.ItemInnerSpacing = {6, 4};
    style.ScrollbarSize = 10;
    style.DisabledAlpha = 0.4f;
    style.ScaleAllSizes(zoom);
}

/* Dear ImGui's own font has only Latin-1, so a font of the system's comes first. */
void load_font(float pixels)
{
    static const char *const paths[] = {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                                        "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                                        "/usr/share/fonts/TTF/DejaVuSans.ttf",
                                        "/System/Library/Fonts/Supplemental/Arial.ttf"};
    /* Latin, Greek, Cyrillic and punctuation. */
    static const ImWchar letters[] = {0x20, 0x52f, 0x1e00, 0x1eff, 0x2010, 0x2027, 0};
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ImFontConfig font;
    font.SizePixels = pixels;
    font.OversampleH = 2;
    fonts->Clear();
    for (const char *path : paths)
        if (access(path, R_OK) == 0 && fonts->AddFontFromFileTTF(path, pixels, &font, letters))
            return;
    fonts->AddFontDefault(&font);
}

/* Rescales the widgets, since a window may move to a screen with another pixel density. */
void suit_screen(SDL_Window *window)
{
    int points, pixels;
    SDL_GetWindowSize(window, nullptr, &points);
    SDL_GL_GetDrawableSize(window, nullptr, &pixels);
    const float density = points > 0 && pixels > points ? float(pixels) / float(points) : 1;

    /* Where the system does not scale windows itself, a tall screen needs larger letters. */
    SDL_DisplayMode mode;
    const bool known = SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(window), &mode) == 0;
    const float zoom = known ? std::max(std::floor(float(mode.h) / 270) / 4, 1.0f) : 1;
    if (zoom == styled_zoom && density == styled_density)
        return;
    styled_zoom = zoom;
    styled_density = density;
    set_style(zoom);
    load_font(std::round(LINE * zoom * density));
    ImGui::GetIO().FontGlobalScale = 1 / density;
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

/* The first cell is the widest. */
void draw_cells(const char *text, uint32_t color, float inset)
{
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const float share = width / (1.15f + float(std::count(text, text + strlen(text), '\t')));
    for (int n = 0;; n++) {
        const char *end = text + strcspn(text, "\t");
        const float x =
            n ? (1.15f + float(n)) * share - ImGui::CalcTextSize(text, end).x - inset : inset;
        ImGui::GetWindowDrawList()->AddText({start.x + x, start.y}, color_of(color), text, end);
        if (!*end)
            break;
        text = end + 1;
    }
    ImGui::Dummy({width, ImGui::GetFontSize()});
}

/* In a slow frame the pointer can arrive and click before Dear ImGui knows where it is. */
bool is_click_on_pane(const SDL_Event *event)
{
    const float x = float(event->button.x), y = float(event->button.y);
    return event->type == SDL_MOUSEBUTTONDOWN &&
           std::any_of(panes + UI_BOTTOM_LEFT, std::end(panes), [=](const SDL_FRect &pane) {
               return x >= pane.x && y >= pane.y && x < pane.x + pane.w && y < pane.y + pane.h;
           });
}
} // namespace

bool ui_open(SDL_Window *window, SDL_GLContext context)
{
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
    styled_zoom = 0;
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
    const bool key = event->type == SDL_KEYDOWN;
    if ((of_mouse && SDL_GetRelativeMouseMode()) ||
        /* Tab would move the focus into a text field. */
        (key && event->key.keysym.sym == SDLK_TAB && !ui_is_typing()))
        return false;
    if (event->type == SDL_KEYUP && release_count < IM_ARRAYSIZE(releases))
        releases[release_count++] = *event;
    else
        ImGui_ImplSDL2_ProcessEvent(event);
    return of_mouse ? ImGui::GetIO().WantCaptureMouse || is_click_on_pane(event)
                    : key && ui_is_typing();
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
    suit_screen(SDL_GL_GetCurrentWindow());
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    if (SDL_GetMouseFocus()) { /* the backend also wants keyboard focus, which needs a desktop */
        int x, y;
        SDL_GetMouseState(&x, &y);
        io.MousePos = {float(x), float(y)};
    }
    ImGui::NewFrame();
    std::fill(panes, std::end(panes), SDL_FRect());
    paint_on_picture();
}

void ui_end_frame(void)
{
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    while (release_count > 0)
        ImGui_ImplSDL2_ProcessEvent(&releases[--release_count]);

    /* An input method keeps keys for itself, so text input is on only while a field is edited.
     * WantTextInput is a frame late, which would lose the first letters, so any active widget
     * counts. */
    const bool editing = ImGui::GetIO().WantTextInput || ImGui::IsAnyItemActive();
    if (editing && !SDL_IsTextInputActive())
        SDL_StartTextInput();
    else if (!editing && SDL_IsTextInputActive())
        SDL_StopTextInput();
}

void ui_begin_pane(ui_place place, float width)
{
    static const char *const names[] = {"top left", "bottom", "bottom left", "right", "middle"};
    const ImVec2 pivots[] = {{0, 0}, {0.5f, 1}, {0, 1}, {1, 0}, {0.5f, 0.5f}},
                 pivot = pivots[place];
    const float gap = ImGui::GetStyle().WindowRounding, line = ImGui::GetFontSize();
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImVec2 room = {screen.x - 2 * gap, screen.y - 2 * gap};
    const float tallest = room.y - (place == UI_BOTTOM_LEFT ? gap + panes[UI_TOP_LEFT].h : 0);
    ImGui::SetNextWindowPos({gap + pivot.x * room.x, gap + pivot.y * room.y}, 0, pivot);
    ImGui::SetNextWindowSizeConstraints(
        {width * line, 0}, {width > 0 ? width * line : room.x, std::max(tallest, line)});
    ImGui::Begin(names[place], nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_AlwaysAutoResize |
                     (place <= UI_BOTTOM ? ImGuiWindowFlags_NoInputs : 0));
    const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    panes[place] = {corner.x, corner.y, size.x, size.y};
    ImGui::PushItemWidth(width * line * 0.55f);
    ImGui::PushTextWrapPos(width > 0 ? 0 : std::min(30 * line, room.x - line));
}

void ui_end_pane(void)
{
    ImGui::PopTextWrapPos();
    ImGui::PopItemWidth();
    ImGui::End();
}

bool ui_section(const char *name, bool *open)
{
    ImGui::SetNextItemOpen(*open);
    *open = ImGui::CollapsingHeader(name);
    return *open;
}

void ui_text(ui_tone tone, const char *format, ...) // NOLINT(cert-dcl50-cpp): it is for C
{
    char text[1200];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (*text)
        ImGui::TextColored(ImGui::ColorConvertU32ToFloat4(color_of(TONES[tone])), "%s", text);
}

void ui_row(ui_tone tone, const char *format, ...) // NOLINT(cert-dcl50-cpp): it is for C
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    draw_cells(text, TONES[tone], 0);
}

void ui_bar(const char *name, const char *value, double share, uint32_t color)
{
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x, bottom = low.y + ImGui::GetFontSize() + 1;
    const float filled = width * float(std::min(std::max(share, 0.0), 1.0));
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(low, {low.x + width, bottom}, ImGui::GetColorU32(ImGuiCol_FrameBg), 2);
    if (filled >= 1)
        list->AddRectFilled(low, {low.x + filled, bottom}, color_of(color), 2);
    char text[128];
    (void)snprintf(text, sizeof text, "%s\t%s", name, value);
    draw_cells(text, TONES[UI_PLAIN], ImGui::GetStyle().FramePadding.x);
}

void ui_beside(float share)
{
    const float padding = ImGui::GetStyle().WindowPadding.x;
    ImGui::SameLine(padding + share * (ImGui::GetWindowWidth() - 2 * padding));
}

void ui_begin_group(bool usable)
{
    ImGui::BeginDisabled(!usable);
}

void ui_end_group(void)
{
    ImGui::EndDisabled();
}

bool ui_button(const char *name)
{
    return ImGui::Button(name, {-1, 0});
}

bool ui_checkbox(const char *name, bool *value)
{
    return ImGui::Checkbox(name, value);
}

bool ui_slider(const char *name, double *value, double min, double max, bool logarithmic,
               const char *format)
{
    return ImGui::SliderScalar(name, ImGuiDataType_Double, value, &min, &max, format,
                               ImGuiSliderFlags_AlwaysClamp |
                                   (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
}

bool ui_choice(const char *name, int *index, const char *const *choices, int count)
{
    return ImGui::Combo(name, index, choices, count);
}

bool ui_line(const char *name, char *text, size_t capacity)
{
    return ImGui::InputText(name, text, capacity,
                            ImGuiInputTextFlags_EnterReturnsTrue |
                                ImGuiInputTextFlags_AutoSelectAll);
}

ui_touch ui_tile(int number, int columns, uint32_t texture, bool is_lit, const char *caption)
{
    const ImGuiIO &io = ImGui::GetIO();
    const float gap = 3 * styled_zoom, line = ImGui::GetFontSize();
    const float room =
        std::min((io.DisplaySize.x - 2 * line) / float(columns), io.DisplaySize.y / 9);
    const float side = std::floor(std::max(std::min(3.4f * line, room - gap), 4.0f));
    if (number % columns)
        ImGui::SameLine(0, gap);
    const ImVec2 low = ImGui::GetCursorScreenPos(), high = {low.x + side, low.y + side};
    ImGui::PushID(number);
    const bool clicked = ImGui::InvisibleButton("", {side, side});
    ImGui::PopID();

    ImDrawList *list = ImGui::GetWindowDrawList();
    const float inset = std::floor(side / 9);
    list->AddRectFilled(low, high, color_of(is_lit ? 0xffffff48 : 0xffffff16), gap);
    if (texture) /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how Dear ImGui takes it */
        list->AddImage(reinterpret_cast<ImTextureID>(uintptr_t{texture}),
                       {low.x + inset, low.y + inset}, {high.x - inset, high.y - inset});
    if (is_lit)
        list->AddRect(low, high, color_of(TONES[UI_PLAIN]), gap, 0, 2 * styled_zoom);
    list->AddText(nullptr, 0.8f * line, {low.x + gap, low.y + 1}, color_of(TONES[UI_QUIET]),
                  caption);
    const bool moves = io.MouseDelta.x != 0 || io.MouseDelta.y != 0;
    return clicked ? UI_CLICKED : moves && ImGui::IsItemHovered() ? UI_POINTED_AT : UI_UNTOUCHED;
}

void ui_label_bottom_pane(const char *text)
{
    const float place[] = {0.5f, (panes[UI_BOTTOM].y - 3) / draw_area.height};
    ui_label(place, text);
}

void ui_graph(const char *caption, const float *values, int count, int first, float most)
{
    ImGui::PlotHistogram("##graph", values, count, first, caption, 0, most,
                         {ImGui::GetContentRegionAvail().x, 3.4f * ImGui::GetFontSize()});
}

void ui_swatch(const char *name, uint32_t color)
{
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float line = ImGui::GetFontSize();
    ImGui::GetWindowDrawList()->AddRectFilled(
        {at.x, at.y + 0.2f * line}, {at.x + 0.6f * line, at.y + 0.8f * line}, color_of(color), 2);
    ImGui::SetCursorScreenPos({at.x + 0.85f * line, at.y});
    ImGui::TextUnformatted(name, nullptr);
}

void ui_begin_square(void)
{
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float side = ImGui::GetContentRegionAvail().x;
    draw_area = {ImGui::GetWindowDrawList(), corner.x, corner.y, side, side};
    draw_area.list->PushClipRect(corner, {corner.x + side, corner.y + side}, true);
}

void ui_end_square(void)
{
    draw_area.list->PopClipRect();
    ImGui::Dummy({draw_area.width, draw_area.height});
    paint_on_picture();
}

void ui_rectangle(const float corners[4], uint32_t color)
{
    const ImVec2 from = on_easel(corners), to = on_easel(corners + 2);
    const ImVec2 low = {std::round(from.x), std::round(from.y)};
    const ImVec2 high = {std::round(to.x), std::round(to.y)};
    const float rim = to.x - from.x > 3 ? 1 : 0;
    if ((color & 255) == 255)
        draw_area.list->AddRectFilled(low, high, color_of(0x10151aff));
    draw_area.list->AddRectFilled(low, {high.x - rim, high.y - rim}, color_of(color));
}

void ui_stroke(const float ends[4], uint32_t color)
{
    draw_area.list->AddLine(on_easel(ends), on_easel(ends + 2), color_of(color),
                            1.5f * styled_zoom);
}

/* With a dark rim, so that it shows on snow and sky alike. */
void ui_dot(const float place[2], uint32_t color)
{
    draw_area.list->AddCircleFilled(on_easel(place), 3.5f * styled_zoom, color_of(0x000000b0));
    draw_area.list->AddCircleFilled(on_easel(place), 2.2f * styled_zoom, color_of(color));
}

void ui_crosshair(void)
{
    const ImVec2 at = {std::floor(draw_area.width / 2), std::floor(draw_area.height / 2)};
    const float arm = std::round(8 * styled_zoom), half = std::round(styled_zoom);
    for (int rim = 1; rim >= 0; rim--) {
        const ImU32 color = color_of(rim ? 0x00000070 : 0xffffffe8);
        const float a = arm + float(rim), b = half + float(rim);
        draw_area.list->AddRectFilled({at.x - a, at.y - b}, {at.x + a, at.y + b}, color);
        draw_area.list->AddRectFilled({at.x - b, at.y - a}, {at.x + b, at.y + a}, color);
    }
}

void ui_label(const float place[2], const char *text)
{
    const ImVec2 size = ImGui::CalcTextSize(text), foot = on_easel(place);
    const ImVec2 at = {foot.x - size.x / 2, foot.y - size.y - 2};
    draw_area.list->AddRectFilled({at.x - 4, at.y - 1}, {at.x + size.x + 4, foot.y},
                                  ImGui::GetColorU32(ImGuiCol_WindowBg), 3);
    draw_area.list->AddText(at, color_of(TONES[UI_PLAIN]), text);
}
