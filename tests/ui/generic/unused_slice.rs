use rankwise::prelude::*;

fn main() {
    let corner = t![1.., ..., 0];
    println!("{corner:?}");
}
