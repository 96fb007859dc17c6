// Each workgroup writes one tile of a grid, which `tiles.rs` explains. To make a complete shader,
// `source.rs` puts the constants of a variant and `plan.wgsl` before this text, and the function
// `store` from `store_word.wgsl` or `store_part.wgsl` after it.
//
// Loads are unconditional, so that several can be in flight together. A thread may therefore load
// for a position that does not exist, and discard the value. WGSL allows a load that is out of
// bounds to abort the thread, so `load` and `convert` clamp their indices.

const PER_WORD = 32u / TARGET_BITS;
const PER_SOURCE_WORD = 32u / SOURCE_BITS;
const ALL = 0xffffffffu;

struct Row {
    // The offset in the target and the channel, which are added to those of a column.
    to: u32,
    channel: u32,
    source: u32,
    // How many of the tile's columns the row has.
    width: u32,
}

// The columns of the tile whose elements share one word of the target. Each vector has one
// component for each of these columns.
struct Columns {
    // These columns are valid only for rows that begin this many elements into a word.
    skew: u32,
    first: u32,
    end: u32,
    // The target offset of the first column.
    to: u32,
    // These are offsets in the source, or in `staged` if the tile has been read into that.
    source: vec4<u32>,
    channel: vec4<u32>,
    // A mask of the bits that come from the source. The other bits come from the constant.
    from_source: u32,
}

// The bits under `mask` are to be written to the target's word at `index`.
struct Word {
    index: u32,
    bits: u32,
    mask: u32,
}

@group(1) @binding(0) var<storage, read> source: array<u32>;

var<workgroup> column_to: array<u32, THREADS + THREADS / 32u>;
var<workgroup> column_source: array<u32, THREADS + THREADS / 32u>;
var<workgroup> column_channel: array<u32, THREADS + THREADS / 32u>;
var<workgroup> rows: array<Row, THREADS>;
var<workgroup> staged: array<u32, STAGED_ELEMENTS + STAGED_ELEMENTS / 32u>;

// The number of columns and of rows in this workgroup's tile. Tiles at the edges of the grid may be
// smaller than `grid.tile`.
var<private> size: vec2<u32>;

// Maps an index into workgroup memory so that one word is skipped after every 32. Threads whose
// indices are a power of two apart then use different memory banks, and need not wait for each
// other.
fn spread(index: u32) -> u32 {
    return index + index / 32u;
}

// A word whose lowest `count` bits are set, for a count from 1 to 32.
fn ones(count: u32) -> u32 {
    return ALL >> (32u - count);
}

// Replaces `NOWHERE` with the grid's starting offset in the source, so that the result can be added
// to other offsets and loaded from. The constant later replaces the value that is loaded.
fn loadable(offset: u32) -> u32 {
    return select(offset, grid.start.y, offset == NOWHERE);
}

// The word of the source at `index`, or its last word if there is no such index.
fn load(index: u32) -> u32 {
    return source[min(index, arrayLength(&source) - 1u)];
}

// The bits of the float that the host has computed for `byte` in `channel`.
fn convert(byte: u32, channel: u32) -> u32 {
    return plan.tables[min(channel * 256u + byte, arrayLength(&plan.tables) - 1u)];
}

// Loads the source's element at `offset`, and converts it if this shader converts.
fn element(offset: u32, channel: u32) -> u32 {
    let word = load(offset / PER_SOURCE_WORD);
    let bits = (word >> (offset % PER_SOURCE_WORD * SOURCE_BITS)) & ones(SOURCE_BITS);
    if CONVERTS {
        // A load for a position that does not exist can return any bits. The mask keeps them out of
        // the other half of a packed word.
        return convert(bits, channel) & ones(TARGET_BITS);
    }
    return bits;
}

// Loads `count` consecutive elements of the source, from `offset` on, into the low bits of a word.
// They may straddle two words of the source.
fn run(offset: u32, count: u32) -> u32 {
    let low = load(offset / PER_WORD);
    let high = load((offset + count - 1u) / PER_WORD);
    let shift = offset % PER_WORD * TARGET_BITS;
    // `high` must be shifted by `32 - shift`. WGSL treats a shift by 32 as a shift by 0, so this
    // takes two steps.
    return (low >> shift) | ((high << (31u - shift)) << 1u);
}

// How many elements a thread writes as one word. If an element fills a word, the compiler can
// reduce this to the constant 1.
fn lanes() -> u32 {
    return select(grid.lanes, 1u, PER_WORD == 1u);
}

fn skew_of(row: Row) -> u32 {
    return (column_to[0] + row.to) & (lanes() - 1u);
}

// Finds the columns that fall in word number `slot` of a row that begins `skew` elements into a
// word. The row's first word holds `skew` fewer columns, so that the later ones line up with the
// words of the target.
fn columns_of(slot: u32, skew: u32) -> Columns {
    var columns: Columns;
    columns.skew = skew;
    columns.first = max(slot * lanes(), skew) - skew;
    columns.end = (slot + 1u) * lanes() - skew;
    let places = min(columns.first + vec4(0u, 1u, 2u, 3u), vec4(size.x - 1u));
    let at = vec4(spread(places.x), spread(places.y), spread(places.z), spread(places.w));
    columns.to = column_to[at.x];
    let offsets = vec4(column_source[at.x], column_source[at.y], column_source[at.z], column_source[at.w]);
    let is_constant = offsets == vec4(NOWHERE);
    columns.source = select(offsets, vec4(grid.start.y), is_constant);
    columns.from_source = pack(select(vec4(ones(TARGET_BITS)), vec4(0u), is_constant));
    if CONVERTS {
        columns.channel = vec4(column_channel[at.x], column_channel[at.y], column_channel[at.z], column_channel[at.w]);
    }
    if STAGED {
        columns.source = places * grid.tile.y;
    }
    return columns;
}

// Joins the first `PER_WORD` of these elements into a word.
fn pack(elements: vec4<u32>) -> u32 {
    if PER_WORD == 1u {
        return elements.x;
    } else if PER_WORD == 2u {
        return elements.x | (elements.y << 16u);
    }
    return elements.x | (elements.y << 8u) | (elements.z << 16u) | (elements.w << 24u);
}

// Loads the element in row `y` of the column that has this `offset` and `channel`.
fn fetch(offset: u32, channel: u32, y: u32, row: Row) -> u32 {
    if STAGED {
        return staged[spread(offset + y)];
    }
    return element(offset + loadable(row.source) - grid.start.y, channel + row.channel);
}

// Assembles the word that holds `columns` in row `next`, and advances `next` to this thread's next
// row. If row `next` does not exist, or its skew is not `columns.skew`, the word's mask is 0 and
// `next` is unchanged.
fn gather(columns: Columns, next: ptr<function, u32>) -> Word {
    let y = min(*next, size.y - 1u);
    let row = rows[y];
    let is_due = *next < size.y && skew_of(row) == columns.skew;
    *next += select(0u, grid.rows_at_once, is_due);
    let end = min(columns.end, row.width);
    let exists = is_due && columns.first < end;
    let count = select(1u, end - columns.first, exists && PER_WORD > 1u);

    var bits: u32;
    if RUNS {
        bits = run(columns.source.x + loadable(row.source) - grid.start.y, count);
    } else {
        var elements = vec4(fetch(columns.source.x, columns.channel.x, y, row));
        if PER_WORD > 1u {
            elements.y = fetch(columns.source.y, columns.channel.y, y, row);
        }
        if PER_WORD > 2u {
            elements.z = fetch(columns.source.z, columns.channel.z, y, row);
            elements.w = fetch(columns.source.w, columns.channel.w, y, row);
        }
        bits = pack(elements);
    }
    let offset = columns.to + row.to;
    // The odd words of the target hold the second halves of 8-byte elements. A smaller constant is
    // repeated in both words of `grid.constant`.
    let constant = select(grid.constant.x, grid.constant.y, PER_WORD == 1u && offset % 2u == 1u);
    let from_source = select(columns.from_source, 0u, row.source == NOWHERE);
    bits = (bits & from_source) | (constant & ~from_source);

    let shift = offset % PER_WORD * TARGET_BITS;
    return Word(offset / PER_WORD, bits << shift, select(0u, ones(count * TARGET_BITS) << shift, exists));
}

// Reads the tile into workgroup memory, with neighbouring threads in neighbouring rows.
fn stage(thread: u32) {
    let row = rows[min(thread & (grid.tile.y - 1u), size.y - 1u)];
    let row_offset = loadable(row.source) - grid.start.y;
    let row_bits = countTrailingZeros(grid.tile.y);
    for (var turn = 0u; turn < STAGED_ELEMENTS / THREADS; turn++) {
        let index = turn * THREADS + thread;
        let at = spread(min(index >> row_bits, size.x - 1u));
        var channel = row.channel;
        if CONVERTS {
            channel += column_channel[at];
        }
        staged[spread(index)] = element(loadable(column_source[at]) + row_offset, channel);
    }
}

// Each thread computes the offsets of one column and one row of the tile that starts at `corner`.
fn locate_tile(corner: vec2<u32>, thread: u32) {
    if thread < size.x {
        let offsets = locate(corner.x + thread, 0u, grid.column_loops);
        column_to[spread(thread)] = offsets.x;
        column_source[spread(thread)] = offsets.y;
        if CONVERTS {
            column_channel[spread(thread)] = offsets.z;
        }
    }
    if thread < size.y {
        let offsets = locate(corner.y + thread, grid.column_loops, grid.loops);
        let width = min(size.x, grid.row_len - min(offsets.w + corner.x, grid.row_len));
        rows[thread] = Row(offsets.x - grid.start.x, offsets.z - grid.start.z, offsets.y, width);
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
    @builtin(local_invocation_index) thread: u32,
) {
    // The dispatch may have a few more workgroups than there are tiles. The extra workgroups run
    // the last tile up to the final barrier and store nothing, so that no barrier depends on a
    // condition.
    grid = plan.grid;
    let number = group.y * groups.x + group.x;
    let tile = min(number, grid.tiles.x * grid.tiles.y - 1u);
    let corner = vec2(tile % grid.tiles.x, tile / grid.tiles.x) * grid.tile;
    size = min(grid.tile, grid.size - corner);
    locate_tile(corner, thread);
    workgroupBarrier();
    if STAGED {
        stage(thread);
        workgroupBarrier();
    }

    // Neighbouring threads write neighbouring words. Each thread writes the word at the same `slot`
    // in several rows. It loads four words before it stores any, which hides the time that a load
    // takes.
    let slot = thread % grid.words_across;
    var y = thread / grid.words_across;
    if y >= grid.rows_at_once || tile != number {
        return;
    }
    while y < size.y {
        let columns = columns_of(slot, skew_of(rows[y]));
        let first = gather(columns, &y);
        let second = gather(columns, &y);
        let third = gather(columns, &y);
        let fourth = gather(columns, &y);
        store(first);
        store(second);
        store(third);
        store(fourth);
    }
}
