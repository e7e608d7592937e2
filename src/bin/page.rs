fn main() {
    formwork::ui::start();
}
