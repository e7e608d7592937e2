/// Makes room for a text's tree. WebAssembly memory would grow by 64 KiB at a time, and each step is slow.
pub fn reserve_for(text_bytes: usize) {
    const TREE_BYTES_PER_TEXT_BYTE: usize = 10;
    drop(std::hint::black_box(Vec::<u8>::with_capacity((1 << 20) + text_bytes * TREE_BYTES_PER_TEXT_BYTE)));
}
