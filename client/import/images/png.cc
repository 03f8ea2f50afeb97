#include <png.h>

#include <csetjmp>
#include <cstring>
#include <string>

#include "absl/strings/match.h"
#include "client/import/images/image.h"
#include "core/base/status_macros.h"
#include "core/base/text.h"

namespace gridwend::importer {
namespace {

static_assert(sizeof(Pixel) == 4);

// libpng reports errors by longjmp, so the functions that call it hold nothing with a destructor.
class PngDecoder {
 public:
  explicit PngDecoder(absl::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError, OnWarning)),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  bool ReadSize(Image& image) {
    if (info_ == nullptr) return false;
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, this, OnRead);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Skips text and profiles, which are compressed and could be of any size.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
#endif
    png_read_info(png_, info_);
    image.width = static_cast<int>(png_get_image_width(png_, info_));
    image.height = static_cast<int>(png_get_image_height(png_, info_));
    return true;
  }

  bool ReadPixels(Image& image) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFF, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    for (int pass = 0; pass < passes; ++pass) {
      for (size_t start = 0; start < image.pixels.size(); start += image.width) {
        png_read_row(png_, reinterpret_cast<png_bytep>(&image.pixels[start]), nullptr);
      }
    }
    return true;
  }

  absl::Status Error() const { return Invalid("the PNG cannot be read: ", Printable(error_)); }

 private:
  static void OnRead(png_structp png, png_bytep out, size_t size) {
    absl::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file is truncated");
    std::memcpy(out, rest.data(), size);
    rest.remove_prefix(size);
  }
  static void OnError(png_structp png, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }
  static void OnWarning(png_structp /*png*/, png_const_charp /*message*/) {}

  absl::string_view rest_;
  std::string error_ = "out of memory";
  png_structp png_;
  png_infop info_;
};

}  // namespace

bool IsPng(absl::string_view bytes) { return absl::StartsWith(bytes, "\x89PNG"); }

absl::StatusOr<Image> DecodePng(absl::string_view bytes, const Budget& budget) {
  PngDecoder decoder(bytes);
  Image image;
  if (!decoder.ReadSize(image)) return decoder.Error();
  GRIDWEND_RETURN_IF_ERROR(budget.CheckMapSize(image.width, image.height));
  image.pixels.resize(static_cast<size_t>(image.width) * image.height);
  if (!decoder.ReadPixels(image)) return decoder.Error();
  return image;
}

absl::StatusOr<Image> DecodeImage(absl::string_view bytes, const Budget& budget) {
  if (IsPng(bytes)) return DecodePng(bytes, budget);
  if (IsPgm(bytes)) return DecodePgm(bytes, budget);
  return Invalid("this is not a PNG or PGM image");
}

}  // namespace gridwend::importer
