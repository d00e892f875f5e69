"""Computes and draws with wgpu, checks both against numpy, and prints the adapter's name."""

import numpy as np  # type: ignore[import]
import wgpu  # type: ignore[import]

SIDE = 64
SHADER = """
@group(0) @binding(0) var<storage, read> factors: array<f32>;
@group(0) @binding(1) var<storage, read_write> squared: array<f32>;

@compute @workgroup_size(8, 8) fn square(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0.0;
  for (var k = 0u; k < 64u; k++) { sum += factors[id.y * 64u + k] * factors[k * 64u + id.x]; }
  squared[id.y * 64u + id.x] = sum;
}

@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return vec4f(floor(at.xy) * 4.0 / 255.0, 1.0, 1.0);
}
"""


def main() -> None:
    adapter = wgpu.gpu.request_adapter_sync()
    print(adapter.summary)
    device = adapter.request_device_sync()
    module = device.create_shader_module(code=SHADER)
    encoder = device.create_command_encoder()

    matrix = np.random.default_rng(1).uniform(-1, 1, (SIDE, SIDE)).astype(np.float32)
    factors = device.create_buffer_with_data(data=matrix, usage="STORAGE")
    squared = device.create_buffer(size=matrix.nbytes, usage="STORAGE|COPY_SRC")
    kernel = device.create_compute_pipeline(layout="auto", compute={"module": module, "entry_point": "square"})
    entries = [{"binding": i, "resource": {"buffer": buffer}} for i, buffer in enumerate([factors, squared])]
    computing = encoder.begin_compute_pass()
    computing.set_pipeline(kernel)
    computing.set_bind_group(0, device.create_bind_group(layout=kernel.get_bind_group_layout(0), entries=entries))
    computing.dispatch_workgroups(SIDE // 8, SIDE // 8)
    computing.end()

    texture = device.create_texture(size=(SIDE, SIDE, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT|COPY_SRC")
    pipeline = device.create_render_pipeline(
        layout="auto",
        vertex={"module": module, "entry_point": "corner"},
        fragment={"module": module, "entry_point": "shade", "targets": [{"format": texture.format}]},
    )
    attachment = {"view": texture.create_view(), "clear_value": (0, 0, 0, 0), "load_op": "clear", "store_op": "store"}
    drawing = encoder.begin_render_pass(color_attachments=[attachment])
    drawing.set_pipeline(pipeline)
    drawing.draw(3)
    drawing.end()
    device.queue.submit([encoder.finish()])

    result = np.frombuffer(device.queue.read_buffer(squared), np.float32).reshape(SIDE, SIDE)
    np.testing.assert_allclose(result, matrix @ matrix, atol=1e-4)
    pixels = device.queue.read_texture({"texture": texture}, {"bytes_per_row": 4 * SIDE}, texture.size)
    expected = [[(4 * x, 4 * y, 255, 255) for x in range(SIDE)] for y in range(SIDE)]
    np.testing.assert_array_equal(np.frombuffer(pixels, np.uint8).reshape(SIDE, SIDE, 4), expected)


if __name__ == "__main__":
    main()
