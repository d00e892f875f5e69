// Path-traces diffuse, metal, glass and glowing spheres under a sky.
#version 450

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) writeonly buffer Image { vec4 pixels[]; };
layout(push_constant) uniform Parameters {
  uvec2 size;
  uint samples;
  uint max_bounces;
};

const float PI = 3.14159265;
const float FAR = 1e9;
const int DIFFUSE = 0, METAL = 1, GLASS = 2, LIGHT = 3;

struct Ray {
  vec3 origin;
  vec3 direction;
};

struct Sphere {
  vec3 centre;
  float radius;
  vec3 colour;
  int material;
};

const Sphere spheres[] = {
  Sphere(vec3(0.0, -50.5, -2.0), 50.0, vec3(0.6, 0.6, 0.5), DIFFUSE),
  Sphere(vec3(0.0, 0.0, -2.4), 0.5, vec3(0.8, 0.3, 0.2), DIFFUSE),
  Sphere(vec3(1.1, 0.0, -2.2), 0.5, vec3(0.9, 0.8, 0.5), METAL),
  Sphere(vec3(-1.1, 0.0, -2.2), 0.5, vec3(1.0), GLASS),
  Sphere(vec3(0.4, -0.3, -1.5), 0.2, vec3(0.2, 0.4, 0.8), DIFFUSE),
  Sphere(vec3(-0.4, -0.3, -1.4), 0.2, vec3(0.8), METAL),
  Sphere(vec3(0.0, 1.8, -2.0), 0.6, vec3(6.0, 5.5, 5.0), LIGHT),
};

uint random_state;

// A PCG generator, giving numbers in [0, 1).
float random() {
  random_state = random_state * 747796405u + 2891336453u;
  uint word = ((random_state >> ((random_state >> 28) + 4)) ^ random_state) * 277803737u;
  return float(((word >> 22) ^ word) >> 8) / 16777216.0;
}

vec3 random_direction() {
  float z = 2.0 * random() - 1.0;
  float angle = 2.0 * PI * random();
  return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
}

float intersect(Ray ray, Sphere sphere) {
  vec3 offset = ray.origin - sphere.centre;
  float b = dot(offset, ray.direction);
  float discriminant = b * b - dot(offset, offset) + sphere.radius * sphere.radius;
  if (discriminant < 0.0) return FAR;
  float root = sqrt(discriminant);
  if (-b - root > 0.002) return -b - root;
  return -b + root > 0.002 ? -b + root : FAR;
}

vec3 through_glass(vec3 direction, vec3 normal) {
  bool entering = dot(direction, normal) < 0.0;
  if (!entering) normal = -normal;
  vec3 refracted = refract(direction, normal, entering ? 1.0 / 1.5 : 1.5);
  float fresnel = 0.04 + 0.96 * pow(max(1.0 + dot(direction, normal), 0.0), 5.0);
  return random() < fresnel || refracted == vec3(0.0) ? reflect(direction, normal) : refracted;
}

vec3 trace(Ray ray) {
  vec3 throughput = vec3(1.0);
  for (uint bounce = 0; bounce < max_bounces; ++bounce) {
    float nearest = FAR;
    int hit = -1;
    for (int i = 0; i < spheres.length(); ++i) {
      float t = intersect(ray, spheres[i]);
      if (t < nearest) {
        nearest = t;
        hit = i;
      }
    }
    if (hit < 0) return throughput * mix(vec3(0.9), vec3(0.3, 0.5, 0.9), 0.5 * ray.direction.y + 0.5);

    Sphere sphere = spheres[hit];
    throughput *= sphere.colour;
    ray.origin += nearest * ray.direction;
    vec3 normal = normalize(ray.origin - sphere.centre);
    switch (sphere.material) {
      case DIFFUSE: ray.direction = normal + 0.999 * random_direction(); break;
      case METAL: ray.direction = reflect(ray.direction, normal) + 0.05 * random_direction(); break;
      case GLASS: ray.direction = through_glass(ray.direction, normal); break;
      case LIGHT: return throughput;
    }
    ray.direction = normalize(ray.direction);
  }
  return vec3(0.0);
}

void main() {
  uvec2 pixel = gl_GlobalInvocationID.xy;
  if (pixel.x >= size.x || pixel.y >= size.y) return;

  uint index = pixel.y * size.x + pixel.x;
  random_state = index * 9781u + 1u;
  vec3 colour = vec3(0.0);
  for (uint i = 0; i < samples; ++i) {
    vec2 jitter = vec2(random(), random());
    vec2 screen = (vec2(pixel) + jitter - 0.5 * vec2(size)) / float(size.y);
    colour += trace(Ray(vec3(0.0, 0.1, 0.5), normalize(vec3(screen.x, -screen.y, -1.0))));
  }
  pixels[index] = vec4(colour / float(samples), 1.0);
}
