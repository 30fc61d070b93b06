// One triangle that covers the pane. Each matrix takes a point of the pane, from (0, 0) at its top
// left to (1, 1), to a texture coordinate.
uniform mat3x2 to_newest;
uniform mat3x2 to_backdrop;

out vec2 in_newest;
out vec2 in_backdrop;

void main() {
  vec3 point = vec3((gl_VertexID & 1) * 2, gl_VertexID & 2, 1);
  in_newest = to_newest * point;
  in_backdrop = to_backdrop * point;
  gl_Position = vec4(point.x * 2 - 1, 1 - point.y * 2, 0, 1);
}
