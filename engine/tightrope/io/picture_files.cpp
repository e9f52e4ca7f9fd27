#include <tightrope/io/picture_files.h>

#include <tightrope/io/text/bytes.h>

#include <fmt/format.h>
#include <png.h>

#include <memory>

namespace tightrope {

GreyPicture readPicture(const std::filesystem::path& path, const RunControl& control) {
    const std::string bytes = readBytes(path, control);
    png_image image{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, decltype(&png_image_free)> closer(&image, png_image_free);
    const auto check = [&](int succeeded) {
        if (succeeded == 0) {
            throw Error(path.string(), 0,
                        fmt::format("it cannot be read as a PNG picture ({})",
                                    bytes.empty() ? "it is empty" : image.message));
        }
    };
    check(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()));
    if (std::uint64_t{image.width} * image.height > mostPixels) {
        throw Error(path.string(), 0,
                    fmt::format("{} by {} pixels pass the limit of {}; scale the picture down",
                                image.width, image.height, mostPixels));
    }
    image.format = PNG_FORMAT_RGB;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    std::vector<std::uint8_t> colours(std::size_t{3} * image.width * image.height);
    const png_color white{255, 255, 255};
    check(png_image_finish_read(&image, &white, colours.data(), 0, nullptr));
    GreyPicture picture{static_cast<int>(image.width)};
    for (std::size_t at = 0; at < colours.size(); at += 3) {
        // The luma of ITU-R BT.601, which most imaging libraries take for grey.
        picture.pixels.push_back(
            (299 * colours[at] + 587 * colours[at + 1] + 114 * colours[at + 2] + 500) / 1000);
    }
    return picture;
}

} // namespace tightrope
