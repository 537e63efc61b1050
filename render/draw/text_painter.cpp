#include "render/draw/text_painter.h"

#include "render/gl/switches.h"

namespace carom::inline render {
namespace {

constexpr double min_height = 2; ///< Pixels.
constexpr int max_texts = 1000;

} // namespace

TextPainter::Sheet& TextPainter::sheet_for(const std::string& text) {
    const auto [entry, is_new] = sheets_.try_emplace(text);
    Sheet& sheet = entry->second;
    sheet.used = true;
    glBindTexture(GL_TEXTURE_2D, sheet.texture.name());
    if (!is_new)
        return sheet;
    if (!lettering_)
        lettering_.emplace();
    const TextBitmap bitmap = lettering_->set(text);
    if (bitmap.coverage.empty())
        return sheet;
    sheet.size = Pixel{bitmap.width, bitmap.height} / double{Lettering::line_height};
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, bitmap.width, bitmap.height, 0, GL_RED, GL_UNSIGNED_BYTE,
                 bitmap.coverage.data());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return sheet;
}

void TextPainter::draw(Shading& shading, const std::vector<DrawText>& texts, const Vec3& eye) {
    const GlEnabled one_sided(GL_CULL_FACE), above_its_surface(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-1, -16);
    const Projection& view = shading.view();
    int drawn = 0;
    for (const auto& [text, pose, height, colour] : texts) {
        const double depth = -view.seen(pose.position - eye).z, most_reach = height * Lettering::max_line_length / 2;
        if (height < min_height * view.pixel_at(depth) || !view.may_show(pose.position - eye, most_reach))
            continue;
        if (++drawn > max_texts)
            break;
        const Pixel half = 0.5 * height * sheet_for(text).size;
        const GlProgram& program = shading.use("square.vert", "text.frag");
        program.set("centre", glm::vec3(pose.position - eye));
        program.set("across", glm::vec3(pose.orientation * Vec3{half.x, 0, 0}));
        program.set("along", glm::vec3(pose.orientation * Vec3{0, half.y, 0}));
        program.set("colour", to_floats(colour));
        shading.draw_strip(4);
    }
    std::erase_if(sheets_, [](const auto& entry) { return !entry.second.used; });
    for (auto& [text, sheet] : sheets_)
        sheet.used = false;
}

} // namespace carom::inline render
