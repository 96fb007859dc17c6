//! Random choices from one seed, so that a failing chain is reported as a single number.

/// Steele, Lea and Flood's SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        ((u128::from(self.next()) * limit as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, n: usize) -> bool {
        self.below(n) == 0
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let bytes = (u128::from(self.next()) << 64 | u128::from(self.next())).to_le_bytes();
        std::array::from_fn(|i| bytes[i])
    }

    pub fn shuffled(&mut self, len: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..len).collect();
        (1..len).for_each(|i| order.swap(i, self.below(i + 1)));
        order
    }

    pub fn step(&mut self) -> isize {
        self.pick(&[1, 1, 1, 1, 1, -1, -1, 2, -2, 3, -3, 4])
    }

    /// Up to ten extents whose product is at most `most`: often short, and otherwise beside a
    /// vector width or a tile size.
    pub fn extents(&mut self, mut most: usize) -> Vec<usize> {
        let rank = self.pick(&[0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6, 7, 8, 10]);
        let mut extents = vec![1; rank];
        for axis in self.shuffled(rank) {
            let extent = match self.below(40) {
                0 => 0,
                1..20 => 1 + self.below(4),
                20..24 => 1 + self.below(20),
                _ => (4 << self.below(7)) + self.below(3) - 1,
            };
            extents[axis] = if extent <= most {
                extent
            } else {
                1 + self.below(most.min(4))
            };
            most /= extents[axis].max(1);
        }
        extents
    }
}
