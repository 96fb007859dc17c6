// Stores elements that fill their words.

@group(2) @binding(0) var<storage, read_write> words_out: array<u32>;

fn store(word: Word) {
    if word.mask != 0u {
        words_out[word.index] = word.bits;
    }
}
