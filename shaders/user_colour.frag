#version 330 core

// The user's text follows this one. The functions have the names and meanings that Fraktaler 3
// gives them, and docs/shaders.md lists them. Every private name starts with ms_.

// One tile of each channel. A count has its low word first.
uniform usampler2D ms_counts;
uniform sampler2D ms_fractions;
uniform sampler2D ms_angles;
uniform sampler2D ms_distances_x;
uniform sampler2D ms_distances_y;
uniform sampler2D ms_periods;
uniform sampler2D ms_built_in;
uniform sampler2D ms_palette;

uniform uvec2 ms_limit;
uniform float ms_palette_offset;
// The fit: its low count and spread, its first level and bins a level, and its histogram.
uniform vec4 ms_fit;
uniform float ms_share_below[33];
// As complex numbers, the tile's point p lies at ms_origin + ms_step p in the picture.
uniform vec2 ms_origin;
uniform vec2 ms_step;
uniform ivec2 ms_picture;
uniform float ms_seconds;
uniform float ms_zoom_log2;

out vec4 ms_light;

const uint ms_count_bias = 1024u;

ivec2 ms_here() { return ivec2(gl_FragCoord.xy); }
uvec2 ms_count() { return texelFetch(ms_counts, ms_here(), 0).xy; }
vec2 ms_in_picture(vec2 v) { return mat2(ms_step, -ms_step.y, ms_step.x) * v; }

// The negative counts, which mark pixels that have not escaped, are above any limit when unsigned.
bool getInterior() {
  uvec2 count = ms_count();
  return count.y > ms_limit.y || (count.y == ms_limit.y && count.x > ms_limit.x);
}

float ms_outside(sampler2D channel) {
  return getInterior() ? 0.0 : texelFetch(channel, ms_here(), 0).x;
}

uint getN0() { return getInterior() ? 0xffffffffu : ms_count().x + ms_count_bias; }
uint getN1() { return getInterior() ? 0xffffffffu : ms_count().y + uint(getN0() < ms_count_bias); }
float getNF() { return fract(ms_outside(ms_fractions)); }
float getT() { return fract(ms_outside(ms_angles)); }
vec2 getDE() { return ms_in_picture(vec2(ms_outside(ms_distances_x), ms_outside(ms_distances_y))); }
float getDEX() { return getDE().x; }
float getDEY() { return getDE().y; }
float getPeriod() { return getInterior() ? texelFetch(ms_periods, ms_here(), 0).x : 0.0; }
uint getBLA() { return 0u; }
uint getPTB() { return 0u; }

int histogramStatus() { return 2; }
float getHistogram(float n) {
  float rise = (n - float(ms_count_bias) - ms_fit.x) / ms_fit.y;
  float place = clamp((sign(rise) * log2(1.0 + abs(rise)) - ms_fit.z) * ms_fit.w, 0.0, 32.0);
  int bin = min(int(place), 31);
  return place == 32.0 ? 1.0 : mix(ms_share_below[bin], ms_share_below[bin + 1], place - float(bin));
}

ivec2 getImageSize() { return ms_picture; }
vec2 getCoord() {
  vec2 point = ms_origin + ms_in_picture(gl_FragCoord.xy);
  return vec2(point.x, float(ms_picture.y) - point.y);
}
float getTime() { return ms_seconds; }
float getZoomLog2() { return ms_zoom_log2; }

vec3 linear2sRGB(vec3 light) {
  light = clamp(light, 0.0, 1.0);
  return mix(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, 12.92 * light,
             lessThanEqual(light, vec3(0.0031308)));
}
vec3 sRGB2linear(vec3 level) {
  level = clamp(level, 0.0, 1.0);
  return mix(pow((level + 0.055) / 1.055, vec3(2.4)), level / 12.92,
             lessThanEqual(level, vec3(0.04045)));
}
float linear2sRGB(float light) { return linear2sRGB(vec3(light)).x; }
float sRGB2linear(float level) { return sRGB2linear(vec3(level)).x; }

vec3 hsv2sRGB(vec3 hsv) {
  vec3 sector = mod(vec3(5.0, 3.0, 1.0) + 6.0 * hsv.x, 6.0);
  return hsv.z * (1.0 - hsv.y * clamp(min(sector, 4.0 - sector), 0.0, 1.0));
}
vec3 hsv2rgb(vec3 hsv) { return sRGB2linear(hsv2sRGB(hsv)); }

vec3 getPalette(float turns) {
  return sRGB2linear(textureLod(ms_palette, vec2(fract(turns + ms_palette_offset), 0.5), 0.0).rgb);
}
vec3 KF_Colour() { return texelFetch(ms_built_in, ms_here(), 0).rgb; }

vec3 colour();

// One sample that is not a number would spoil every average that it joins.
void main() {
  vec3 light = colour();
  ms_light = vec4(clamp(mix(light, vec3(0.0), isnan(light)), 0.0, 65504.0), 1.0);
}
