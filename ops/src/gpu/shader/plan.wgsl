// The parameters of one dispatch, in the layout that `Grid::encode` in `tiles.rs` writes, and the
// function that computes offsets from them.
//
// Offsets are kept in a vec4: x is the offset in the target, y is the offset in the source, z is
// the channel, and w is the column at which a piece of a long row starts within that row. Sums wrap
// at 32 bits, so a u32 can stand for a negative stride.

// A range of positions on an axis, which begins at `start`. Its position `start + i` reads the
// source's position `first + i * step`, unless the segment is filled with the constant.
struct Segment {
    start: u32,
    first: u32,
    step: u32,
    is_constant: u32,
}

struct Axis {
    strides: vec4<u32>,
    segments: array<Segment, 3>,
    extent: u32,
    // The segments cover this many positions, and then repeat.
    period: u32,
}

struct Grid {
    start: vec4<u32>,
    constant: vec2<u32>,
    // The size of the grid, the size of a tile, and the number of tiles, each as (columns, rows).
    size: vec2<u32>,
    tile: vec2<u32>,
    tiles: vec2<u32>,
    column_loops: u32,
    loops: u32,
    row_len: u32,
    lanes: u32,
    words_across: u32,
    rows_at_once: u32,
    // Whether every element is set to `constant`, and none comes from the source.
    is_constant: u32,
}

struct Plan {
    grid: Grid,
    axes: array<Axis, LOOPS>,
    // For a conversion, the bits of the result for each of the 256 bytes, channel after channel.
    tables: array<u32>,
}

// This is not a uniform buffer, because some drivers compile a shader again for new uniforms.
@group(0) @binding(0) var<storage, read> plan: Plan;

// Each thread reads `plan.grid` once, and keeps it in registers.
var<private> grid: Grid;

// A source offset of this value means that the element is the constant. Real offsets are below 2^31.
const NOWHERE = 0xffffffffu;

// Treats the loops in `first..end` as one flat range, and returns the offsets of its position
// `index`.
fn locate(index: u32, first: u32, end: u32) -> vec4<u32> {
    var offsets = grid.start;
    var is_constant = grid.is_constant;
    var rest = index;
    for (var number = first; number < min(end, LOOPS); number++) {
        let axis = &plan.axes[number];
        let position = rest % axis.extent;
        rest /= axis.extent;
        var phase = position;
        if phase >= axis.period {
            phase %= axis.period;
        }
        let later = u32(phase >= axis.segments[1].start) + u32(phase >= axis.segments[2].start);
        let segment = axis.segments[later];
        let mapped = segment.first + (phase - segment.start) * segment.step;
        offsets += vec4(position, mapped, mapped, position) * axis.strides;
        is_constant |= segment.is_constant;
    }
    offsets.y = select(offsets.y, NOWHERE, is_constant != 0u);
    return offsets;
}
