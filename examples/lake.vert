// A strip of two rectangles: the lake, and a wall behind it so far away that the haze makes it the sky.
layout(location = 0) out vec3 world;

void main() {
  int row = gl_VertexIndex / 2;
  world = vec3(gl_VertexIndex % 2 == 0 ? -80.0 : 80.0, row == 2 ? 60.0 : LAKE_LEVEL, row == 0 ? 3.0 : -80.0);
  gl_Position = project(world);
}
