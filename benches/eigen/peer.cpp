// The workloads in Eigen Tensor. Where there are several fair ways to write one, all are listed, and
// the scoreboard counts the fastest. The shapes are those of src/bin/scoreboard/workloads/.

#include <cstdint>
#include <cstring>
#include <unsupported/Eigen/CXX11/Tensor>

namespace {

using Eigen::Index;
using u8 = std::uint8_t;
template <class T, int R> using Owned = Eigen::Tensor<T, R, Eigen::RowMajor>;
template <class T, int R> using Map = Eigen::TensorMap<Owned<T, R>>;

template <class T, class... E> Map<T, sizeof...(E)> map(const void* data, E... extents) {
  return Map<T, sizeof...(E)>(static_cast<T*>(const_cast<void*>(data)), extents...);
}
template <class... E> Eigen::DSizes<Index, sizeof...(E)> ix(E... values) {
  return Eigen::DSizes<Index, sizeof...(E)>(Eigen::array<Index, sizeof...(E)>{values...});
}
Eigen::array<bool, 3> flip(int axis) { return {axis == 0, axis == 1, axis == 2}; }
template <class T> void opaque(T& value) { asm volatile("" : : "r"(&value) : "memory"); }

// As `BATCH` in src/workload.rs.
constexpr int kBatch = 256;

template <int N> void pad_zero(const void* x, void* out, int channels) {
  Eigen::array<std::pair<int, int>, 4> widths{{{0, 0}, {0, 0}, {1, 1}, {1, 1}}};
  map<float>(out, 1, channels, N + 2, N + 2) = map<float>(x, 1, channels, N, N).pad(widths);
}

template <int N> void fill_and_assign(const void* x, void* out, int channels) {
  auto y = map<float>(out, 1, channels, N + 2, N + 2);
  y.setZero();
  y.slice(ix(0, 0, 1, 1), ix(1, channels, N, N)) = map<float>(x, 1, channels, N, N);
}

// Zeroes the `width` outermost rows and columns of each square plane.
void zero_borders(void* out, int planes, int side, int width) {
  auto y = map<float>(out, planes, side, side);
  for (int start : {0, side - width}) {
    y.slice(ix(0, start, 0), ix(planes, width, side)).setZero();
    y.slice(ix(0, width, start), ix(planes, side - 2 * width, width)).setZero();
  }
}

template <int N> void borders_and_assign(const void* x, void* out, int channels) {
  zero_borders(out, channels, N + 2, 1);
  map<float>(out, channels, N + 2, N + 2).slice(ix(0, 1, 1), ix(channels, N, N)) = map<float>(x, channels, N, N);
}

// The inside of `preprocess`. Its `side` holds the means and then the deviations.
void normalize_planes(const void* x, void* out, const void* side) {
  auto mean = static_cast<const float*>(side), deviation = mean + 3;
  auto frame = map<u8>(x, 1080, 1920, 3);
  for (int c = 0; c < 3; ++c) {
    auto plane = frame.chip<2>(2 - c).slice(ix(220, 640), ix(640, 640));
    map<float>(static_cast<float*>(out) + c * 672 * 672, 672, 672).slice(ix(16, 16), ix(640, 640)) =
        (plane.cast<float>() - mean[c]) / deviation[c];
  }
}

// Copies the channel `source(c)` of a frame with so many `channels` to each channel `c` of an RGB one.
template <class Source> void by_channel(const void* x, void* out, int channels, Source source) {
  auto y = map<u8>(out, 1080 * 1920, 3), frame = map<u8>(x, 1080 * 1920, channels);
  for (int c = 0; c < 3; ++c) y.chip<1>(c) = frame.chip<1>(source(c));
}

using Run = void (*)(const void* x, void* out, const void* side);
#define RUN [](const void* x, void* out, const void* side)

const struct {
  const char* name;
  Run run;
} kEntries[] = {
    {"crop-planes", RUN {
       map<float>(out, 1, 64, 96, 96) = map<float>(x, 1, 64, 112, 112).slice(ix(0, 0, 8, 8), ix(1, 64, 96, 96));
     }},
    {"crop-image", RUN {
       map<u8>(out, 224, 224, 3) = map<u8>(x, 1080, 1920, 3).slice(ix(428, 848, 0), ix(224, 224, 3));
     }},
    {"pick-channel", RUN { map<u8>(out, 1080, 1920) = map<u8>(x, 1080, 1920, 3).chip<2>(1); }},
    {"rgb-to-bgr", RUN { map<u8>(out, 1080, 1920, 3) = map<u8>(x, 1080, 1920, 3).reverse(flip(2)); }},
    {"rgb-to-bgr", RUN { by_channel(x, out, 3, [](int c) { return 2 - c; }); }},
    {"mirror", RUN { map<u8>(out, 1080, 1920, 3) = map<u8>(x, 1080, 1920, 3).reverse(flip(1)); }},
    {"mirror", RUN {
       auto y = map<u8>(out, 1080, 1920, 3), frame = map<u8>(x, 1080, 1920, 3);
       for (int c = 0; c < 3; ++c) y.chip<2>(c) = frame.chip<2>(c).reverse(Eigen::array<bool, 2>{false, true});
     }},
    {"drop-alpha", RUN { by_channel(x, out, 4, [](int c) { return c; }); }},
    {"drop-alpha", RUN {
       map<u8>(out, 1080, 1920, 3) = map<u8>(x, 1080, 1920, 4).slice(ix(0, 0, 0), ix(1080, 1920, 3));
     }},
    {"stride-2", RUN { map<float>(out, 1, 3, 320, 320) = map<float>(x, 1, 3, 640, 640).stride(ix(1, 1, 2, 2)); }},
    {"trim-rank-6", RUN {
       map<float>(out, 2, 4, 6, 8, 10, 12) =
           map<float>(x, 4, 6, 8, 10, 12, 14).slice(ix(1, 1, 1, 1, 1, 1), ix(2, 4, 6, 8, 10, 12));
     }},
    {"pad-zero", RUN { pad_zero<56>(x, out, 64); }},
    {"pad-zero", RUN { fill_and_assign<56>(x, out, 64); }},
    {"pad-zero", RUN { borders_and_assign<56>(x, out, 64); }},
    {"pad-short-rows", RUN { pad_zero<7>(x, out, 512); }},
    {"pad-short-rows", RUN { fill_and_assign<7>(x, out, 512); }},
    {"pad-short-rows", RUN { borders_and_assign<7>(x, out, 512); }},
    {"pad-reflect", RUN {
       auto y = map<float>(out, 3, 230, 230);
       y.slice(ix(0, 3, 3), ix(3, 224, 224)) = map<float>(x, 3, 224, 224);
       auto cols = ix(3, 224, 3), rows = ix(3, 3, 230);
       y.slice(ix(0, 3, 0), cols) = y.slice(ix(0, 3, 4), cols).reverse(flip(2));
       y.slice(ix(0, 3, 227), cols) = y.slice(ix(0, 3, 223), cols).reverse(flip(2));
       y.slice(ix(0, 0, 0), rows) = y.slice(ix(0, 4, 0), rows).reverse(flip(1));
       y.slice(ix(0, 227, 0), rows) = y.slice(ix(0, 223, 0), rows).reverse(flip(1));
     }},
    {"pad-edge", RUN {
       auto y = map<u8>(out, 512, 672, 3);
       auto image = map<u8>(x, 480, 640, 3);
       y.slice(ix(16, 16, 0), ix(480, 640, 3)) = image;
       auto col = ix(480, 1, 3);
       y.slice(ix(16, 0, 0), ix(480, 16, 3)) = image.slice(ix(0, 0, 0), col).broadcast(ix(1, 16, 1));
       y.slice(ix(16, 656, 0), ix(480, 16, 3)) = image.slice(ix(0, 639, 0), col).broadcast(ix(1, 16, 1));
       for (int row = 0; row < 16; ++row) {
         y.chip<0>(row) = y.chip<0>(16);
         y.chip<0>(496 + row) = y.chip<0>(495);
       }
     }},
    {"to-nhwc", RUN { map<float>(out, 1, 112, 112, 64) = map<float>(x, 1, 64, 112, 112).shuffle(ix(0, 2, 3, 1)); }},
    {"to-chw", RUN { map<u8>(out, 3, 1080, 1920) = map<u8>(x, 1080, 1920, 3).shuffle(ix(2, 0, 1)); }},
    {"transpose", RUN { map<float>(out, 2048, 2048) = map<float>(x, 2048, 2048).shuffle(ix(1, 0)); }},
    {"cache-write", RUN {
       auto cache = map<float>(out, 1, 32, 2048, 128);
       auto token = map<float>(x, 1, 32, 1, 128);
       for (int k = 0; k < kBatch; ++k) {
         Index position = 777;
         opaque(position), opaque(cache), opaque(token);
         cache.slice(ix(0, 0, position, 0), ix(1, 32, 1, 128)) = token;
       }
     }},
    {"cache-read", RUN {
       map<float>(out, 1, 32, 512, 128) = map<float>(x, 1, 32, 2048, 128).slice(ix(0, 0, 0, 0), ix(1, 32, 512, 128));
     }},
    {"gather-rows", RUN {
       auto y = map<float>(out, 512, 384);
       auto table = map<float>(x, 30000, 384);
       for (int k = 0; k < 512; ++k) y.chip<0>(k) = table.chip<0>(static_cast<const std::size_t*>(side)[k]);
     }},
    {"dequantize-outer", RUN {
       auto scales = static_cast<const float*>(side), zeros = scales + 256;
       auto y = map<float>(out, 256, 2304);
       auto q = map<std::int8_t>(x, 256, 2304);
       for (int c = 0; c < 256; ++c) y.chip<0>(c) = (q.chip<0>(c).cast<float>() - zeros[c]) * scales[c];
     }},
    {"dequantize-inner", RUN {
       auto scales = map<float>(side, 256), zeros = map<float>(static_cast<const float*>(side) + 256, 256);
       auto y = map<float>(out, 3136, 256);
       auto q = map<std::int8_t>(x, 3136, 256);
       for (int p = 0; p < 3136; ++p) y.chip<0>(p) = (q.chip<0>(p).cast<float>() - zeros) * scales;
     }},
    {"min-max", RUN {
       auto values = map<float>(x, 1000000);
       Map<float, 0>(static_cast<float*>(out)) = values.minimum();
       Map<float, 0>(static_cast<float*>(out) + 1) = values.maximum();
     }},
    {"preprocess", RUN {
       map<float>(out, 3, 672, 672).setZero();
       normalize_planes(x, out, side);
     }},
    {"preprocess", RUN {
       zero_borders(out, 3, 672, 16);
       normalize_planes(x, out, side);
     }},
    {"crop-large", RUN {
       map<float>(out, 64, 992, 992) = map<float>(x, 64, 1024, 1024).slice(ix(0, 16, 16), ix(64, 992, 992));
     }},
    {"tiny-copy-run-time", RUN {
       auto y = map<float>(out, 4, 4), tile = map<float>(x, 8, 8);
       for (int k = 0; k < kBatch; ++k) {
         opaque(y), opaque(tile);
         y = tile.slice(ix(2, 2), ix(4, 4));
       }
     }},
};

}  // namespace

// The `nth` way to run the workload whose name is the `length` bytes at `name`, or null.
extern "C" Run eigen_peer(const char* name, std::size_t length, std::size_t nth) {
  for (const auto& entry : kEntries) {
    bool matches = std::strlen(entry.name) == length && std::memcmp(entry.name, name, length) == 0;
    if (matches && nth-- == 0) return entry.run;
  }
  return nullptr;
}
