// Wraps a square grid over one face of one rock, for each instance.
const vec4 ROCKS[] = {  // Centres and sizes.
  {0.0, -0.45, -0.2, 1.25}, {-2.4, -1.15, -0.6, 0.5}, {3.1, -1.1, -2.2, 0.75}, {1.55, -1.22, 0.7, 0.22},
  {-5.6, -1.0, -8.0, 1.1}
};

layout(location = 0) in vec2 on_face;
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 direction;
layout(location = 2) flat out mat2 turn;  // About the y axis.

void main() {
  int face = gl_InstanceIndex % 6;
  int number = gl_InstanceIndex / 6;
  vec3 p = face < 3 ? vec3(on_face, 1.0) : vec3(-on_face.x, on_face.y, -1.0);
  direction = normalize(face % 3 == 0 ? p : face % 3 == 1 ? p.yzx : p.zxy);

  vec2 shape = textureLod(rock, direction, 2.0).rg;
  float angle = 1.9 * float(number);
  turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
  p = (shape.r - shape.g) * direction;
  p.xz = turn * p.xz;
  world = ROCKS[number].xyz + ROCKS[number].w * p;
  gl_Position = project(world);
}
