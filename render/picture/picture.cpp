#include "render/picture/picture.h"

#include "render/picture/pixel_block.h"

#include <carom/error.h>

#include <epoxy/gl.h>
#include <stb_image_write.h>

#include <algorithm>

namespace carom::inline render {

std::string encode_png(const Picture& picture) {
    std::vector<std::uint8_t> channels;
    channels.reserve(3 * picture.pixels.size());
    for (const Rgba pixel : picture.pixels)
        channels.insert(channels.end(), {pixel.r, pixel.g, pixel.b});
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    };
    if (channels.empty() ||
        stbi_write_png_to_func(append, &bytes, picture.width, picture.height, 3, channels.data(), 0) == 0)
        throw Error("the picture could not be encoded as PNG");
    return bytes;
}

Picture read_framebuffer(int width, int height) {
    Picture picture{width, height, std::vector<Rgba>(static_cast<std::size_t>(width) * height)};
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels.data());
    reverse_rows(picture.pixels, width);
    for (Rgba& pixel : picture.pixels)
        pixel.a = 255;
    return picture;
}

} // namespace carom::inline render
