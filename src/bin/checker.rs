fn main() {
    formwork::browser::worker::serve();
}
