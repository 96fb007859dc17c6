//! Makes buffers visible to the shader.
//!
//! The plan, the source and the target each have a bind group of their own. A group therefore
//! depends on only one buffer, so it can be created once with that buffer and be reused in any
//! dispatch until the buffer is dropped.

use crate::gpu::device::Device;

/// The layouts of a bind group that holds one storage buffer.
pub struct Layouts {
    pub read: wgpu::BindGroupLayout,
    pub write: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &Device) -> Self {
        let [read, write] = [true, false].map(|read_only| {
            let entry = wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Storage { read_only },
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            };
            device
                .raw
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: Some("rankwise"),
                    entries: &[entry],
                })
        });
        Self { read, write }
    }
}

/// A bind group for the first `size` bytes of `buffer`.
pub fn bind(
    device: &Device,
    layout: &wgpu::BindGroupLayout,
    buffer: &wgpu::Buffer,
    size: u64,
) -> wgpu::BindGroup {
    let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: wgpu::BufferSize::new(size),
    });
    device.raw.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("rankwise"),
        layout,
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource,
        }],
    })
}
