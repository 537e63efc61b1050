#include "render/picture/font_file.h"

#include <fontconfig/fontconfig.h>

#include <memory>

namespace carom::inline render {

std::string find_font_file(Typeface face) {
    using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
    const char* name = face == Typeface::code   ? "DejaVu Sans Mono,monospace:scalable=true"
                       : face == Typeface::bold ? "Inter,DejaVu Sans,sans\\-serif:scalable=true:semibold"
                                                : "Inter,DejaVu Sans,sans\\-serif:scalable=true:regular";
    const Pattern wanted(FcNameParse(reinterpret_cast<const FcChar8*>(name)), FcPatternDestroy);
    FcConfigSubstitute(nullptr, wanted.get(), FcMatchPattern);
    FcDefaultSubstitute(wanted.get());
    FcResult result{};
    const Pattern found(FcFontMatch(nullptr, wanted.get(), &result), FcPatternDestroy);
    FcChar8* path = nullptr;
    if (!found || FcPatternGetString(found.get(), FC_FILE, 0, &path) != FcResultMatch)
        return {};
    return reinterpret_cast<const char*>(path);
}

} // namespace carom::inline render
