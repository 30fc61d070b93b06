// Software renderers run this for every pixel of every frame, so it stays at one or two fetches.
uniform sampler2D newest;
uniform sampler2D backdrop;
// What alpha the newest picture may lack and still be as fine on the screen as the backdrop.
uniform float allowance;
uniform float brightness;

in vec2 in_newest;
in vec2 in_backdrop;
out vec4 colour;

// Alpha falls by an eighth each time a pixel's block doubles, and is 0 where nothing is computed.
// A picture's smeared edge ranks below anything computed, and above nothing at all.
float rank(float alpha, vec2 at) {
  vec2 from_middle = abs(at - 0.5);
  return alpha < 0.1 ? -20.0 : max(from_middle.x, from_middle.y) > 0.5 ? -10.0 : alpha;
}

void main() {
  vec4 best = texture(newest, in_newest);
#ifdef WITH_BACKDROP
  vec4 older = texture(backdrop, in_backdrop);
  if (rank(best.a, in_newest) + allowance < rank(older.a, in_backdrop)) best = older;
#endif
  colour = vec4(best.rgb * brightness, 1);
}
