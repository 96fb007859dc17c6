//! The Navier-Stokes equations on a grid of any size, by Chorin's projection. Row 0 is the lid.

use rankwise::prelude::*;

/// With a lid of speed 1 and length 1, the Reynolds number is 100.
const VISCOSITY: f64 = 0.01;
/// The pressure changes little from step to step, so a few sweeps keep up with it.
const SWEEPS: usize = 20;

// ANCHOR: recipe
pub type Field<H, W> = Tensor<f64, shape![type H, type W]>;
type Inner<H, W> = Tensor<f64, shape![type H - 2, type W - 2]>;

fn along_x<H: Extent, W: Extent>(f: &Field<H, W>, dx: f64) -> Inner<H, W> {
    (f.slice(t![1:-1, 2:]) - f.slice(t![1:-1, :-2])) / (2.0 * dx)
}

fn along_y<H: Extent, W: Extent>(f: &Field<H, W>, dx: f64) -> Inner<H, W> {
    (f.slice(t![2:, 1:-1]) - f.slice(t![:-2, 1:-1])) / (2.0 * dx)
}

fn neighbours<H: Extent, W: Extent>(f: &Field<H, W>) -> Inner<H, W> {
    let (above, below) = (f.slice(t![..-2, 1..-1]), f.slice(t![2.., 1..-1]));
    let (left, right) = (f.slice(t![1..-1, ..-2]), f.slice(t![1..-1, 2..]));
    zip((above, below, left, right)).map(|(a, b, l, r)| a + b + l + r)
}
// ANCHOR_END: recipe

/// The velocity, with `u` to the right and `v` downwards, and the pressure.
pub struct Flow<H: Extent, W: Extent> {
    pub u: Field<H, W>,
    pub v: Field<H, W>,
    pub pressure: Field<H, W>,
    /// The distance between two points of the grid.
    dx: f64,
    /// The time that a step takes.
    pub dt: f64,
}

impl<H: Extent, W: Extent> Flow<H, W> {
    /// A fluid at rest under a lid that has just started to move. `still` is all zeros.
    pub fn new(still: Field<H, W>) -> Self {
        let dx = 1.0 / (still.extent(1) - 1) as f64;
        // Explicit steps are stable only below the limits of diffusion and of convection.
        let dt = (0.2 * dx * dx / VISCOSITY).min(VISCOSITY);
        let (mut u, v, pressure) = (still.clone(), still.clone(), still);
        u.slice_mut(t![0, 1:-1]).fill(1.0);
        Self {
            u,
            v,
            pressure,
            dx,
            dt,
        }
    }

    /// Moves on by `dt`. Only the inner points change, so the walls and the lid keep their speed.
    pub fn step(&mut self) {
        let (dx, dt) = (self.dx, self.dt);
        let (du, dv) = (self.change(&self.u), self.change(&self.v));
        *self.u.slice_mut(t![1:-1, 1:-1]) += du * dt;
        *self.v.slice_mut(t![1:-1, 1:-1]) += dv * dt;

        let source = (along_x(&self.u, dx) + along_y(&self.v, dx)) * (dx * dx / dt);
        for _ in 0..SWEEPS {
            let relaxed = (neighbours(&self.pressure) - &source) / 4.0;
            self.pressure.view_mut().trim(pad![1, 1]).assign(&relaxed);
            self.pressure.fill_border(pad![1, 1], PadMode::Edge);
        }
        *self.u.slice_mut(t![1:-1, 1:-1]) -= along_x(&self.pressure, dx) * dt;
        *self.v.slice_mut(t![1:-1, 1:-1]) -= along_y(&self.pressure, dx) * dt;
    }

    /// How fast diffusion and convection change one component of the velocity.
    fn change(&self, f: &Field<H, W>) -> Inner<H, W> {
        let (u, v) = (self.u.trim(pad![1, 1]), self.v.trim(pad![1, 1]));
        let curvature = (neighbours(f) - 4.0 * f.slice(t![1:-1, 1:-1])) / (self.dx * self.dx);
        curvature * VISCOSITY - along_x(f, self.dx) * u - along_y(f, self.dx) * v
    }

    /// The function whose contours are the streamlines.
    pub fn stream(&self) -> Field<H, W> {
        self.u.flip(0).cumsum(0).flip(0) * self.dx
    }
}
