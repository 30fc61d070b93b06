#pragma once

#include <string>
#include <utility>

namespace mscope {

inline constexpr const char* sample_par = R"(; Three views, and a formula
Turned { ; by nobody
  reset=2004 type=mandel center-mag=-0.75/+0.125/4e+002/1/30
  params=0/0 maxiter=500 inside=0
  colors=000z00<2>00z\
    0z0<249>0z0
  }
frm:Extra {
  z=0: z=z*z+pixel, |z|<4
  }
Cloud { reset type=plasma corners=-2/2/-1.5/1.5 }
Dust { reset type=julia corners=-0.4/0.4/0/0.3 params=-0.8/0.156 }
)";

inline constexpr const char* sample_xpf = R"(;Position file (with a comment)
(initstate)
(formula 'mandel3)
(juliaseed 0.4 -0.25)
(julia #t)
(angle 90)
(maxiter 900)
(view 0.5 0.25 1E-05 1E-05)
)";

inline constexpr const char* sample_rust = R"(real = "-0.75"
imag = "0.125"
zoom = "4E100"
iterations = 7000
rotate = 90
palette = [0, 10, 20, 255, 128, 7]
)";

inline constexpr const char* sample_fdn = R"(app=Fractadyne
version=0.2.40 (build 1)
notes=a note; with {marks}
fractal=Burning Ship
julia=0
center_re=-1.75
center_im=-3e-2
upp_log2=-15.1
zoom=1e2
max_iter=800
auto_iter=0
)";

inline constexpr const char* sample_ugr = R"(First {
gradient:
  title="First" smooth=no index=0 color=255 index=200
  color=16711680
opacity:
  smooth=no index=0 opacity=255
}
Second {
gradient:
  title="Second" smooth=yes index=-100 color=65280 index=100 color=0
}
)";

inline constexpr const char* sample_ggr = R"(GIMP Gradient
Name: Two ways
2
0 0.125 0.5 0 0 0 1 1 1 1 1 0 0
0.5 0.75 1 1 0 0 1 0 0 1 1 0 1
)";

inline constexpr std::pair<const char*, const char*> sample_files[]{
    {"a.par", sample_par}, {"a.xpf", sample_xpf}, {"a.toml", sample_rust},
    {"a.fdn", sample_fdn}, {"a.ugr", sample_ugr}, {"a.ggr", sample_ggr}};

/// Each is -0.743643887 + 0.131825904i at radius 1e-5.
inline constexpr const char* written_places[]{
    "-0.743643887 + 0.131825904i",
    "−0.743643887, 0.131825904",
    "Re = -0.743 643 887   Im = 0.131 825 904   Zoom = 2×10^5",
    "X = -0.743643887  Y = 0.131825904  R = 1e-5",
    "Real: -0.743643887  Imag: 0.131825904i  Magnification: 200,000",
    "https://example.org/view?re=-0.743643887&im=0.131825904&zoom=200000",
    "--re -0.743643887 --im 0.131825904 --radius 1e-5",
    "Re: -0.743643887 Im: 0.131825904 Zoom: 2E5",
    "Re: -0.743643887\r\nIm: 0.131825904\r\nZoom: 2E5\r\n"};

}  // namespace mscope
