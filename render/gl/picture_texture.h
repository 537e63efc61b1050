#pragma once

#include "render/gl/objects.h"
#include "render/picture/picture.h"

namespace carom::inline render {

/// Replaces the texture's content, for a panel to show. The picture's first row is at v = 0.
void set_picture(const GlTexture& texture, const Picture& picture);

} // namespace carom::inline render
