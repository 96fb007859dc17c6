// Stores elements of one or two bytes, which WGSL can address only as parts of a word.

@group(2) @binding(0) var<storage, read_write> words_out: array<atomic<u32>>;

fn store(word: Word) {
    if word.mask == 0xffffffffu {
        atomicStore(&words_out[word.index], word.bits);
    } else if word.mask != 0u {
        // The other bytes of the word belong to elements that must not change, or that another
        // thread is writing. So the masked bits are cleared and then set with atomic operations.
        atomicAnd(&words_out[word.index], ~word.mask);
        atomicOr(&words_out[word.index], word.bits & word.mask);
    }
}
