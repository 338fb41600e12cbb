#include <stdexcept>

extern "C" void throw_text(void) {
    throw std::runtime_error("text");
}
