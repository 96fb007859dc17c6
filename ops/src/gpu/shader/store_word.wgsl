// Stores elements of four or eight bytes. They fill whole words, so no atomic operation is needed.

@group(2) @binding(0) var<storage, read_write> words_out: array<u32>;

fn store(word: Word) {
    if word.mask != 0u {
        words_out[word.index] = word.bits;
    }
}
