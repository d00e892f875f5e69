// Usage: node dawn.cjs DAWN.node
// Computes a texture with Dawn, draws it, checks the pixels, and prints the adapter's name.
const assert = require('node:assert');
const { create, globals } = require(process.argv[2]);
const { GPUBufferUsage, GPUMapMode, GPUTextureUsage } = globals;

const side = 64;
const code = `
  @group(0) @binding(0) var painted: texture_storage_2d<rgba8unorm, write>;
  @compute @workgroup_size(8, 8) fn paint(@builtin(global_invocation_id) id: vec3u) {
    textureStore(painted, id.xy, vec4f(vec4u(id.xy * 4, id.x ^ id.y, 255)) / 255);
  }

  @group(0) @binding(1) var source: texture_2d<f32>;
  @group(0) @binding(2) var linear: sampler;
  @vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
  }
  @fragment fn transpose_source(@builtin(position) at: vec4f) -> @location(0) vec4f {
    return textureSample(source, linear, at.yx / ${side});
  }`;

const gpu = create(['backend=vulkan']);

async function main() {
  const adapter = await gpu.requestAdapter();
  console.log(`device=${adapter.info.device}`);
  const device = await adapter.requestDevice();
  const module = device.createShaderModule({ code });
  const format = 'rgba8unorm';
  const texture = (usage) => device.createTexture({ size: [side, side], format, usage });
  const painted = texture(GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING);
  const target = texture(GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC);
  const bind = (pass, pipeline, entries) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  };
  const encoder = device.createCommandEncoder();

  const computing = encoder.beginComputePass();
  bind(computing, device.createComputePipeline({ layout: 'auto', compute: { module } }),
       [{ binding: 0, resource: painted.createView() }]);
  computing.dispatchWorkgroups(side / 8, side / 8);
  computing.end();

  const drawing = encoder.beginRenderPass({
    colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
  });
  const fragment = { module, targets: [{ format }] };
  bind(drawing, device.createRenderPipeline({ layout: 'auto', vertex: { module }, fragment }), [
    { binding: 1, resource: painted.createView() },
    { binding: 2, resource: device.createSampler({ magFilter: 'linear', minFilter: 'linear' }) },
  ]);
  drawing.draw(3);
  drawing.end();

  const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
  const buffer = device.createBuffer({ size: 4 * side * side, usage });
  encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow: 4 * side }, [side, side]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  const pixels = new Uint8Array(buffer.getMappedRange());
  for (let i = 0; i < side * side; ++i) {
    const [x, y] = [i % side, Math.floor(i / side)];
    assert.deepStrictEqual([...pixels.subarray(4 * i, 4 * i + 4)], [4 * y, 4 * x, x ^ y, 255]);
  }
  console.log(`checked=${side * side}`);
  device.destroy();
}

main().then(() => process.exit(0));
