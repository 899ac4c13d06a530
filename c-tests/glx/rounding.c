/* A 16-bit visual receives the nearest value of each channel.
 *
 * test-xvfb: -screen 0 64x64x16
 */
#include "../x11.h"

int main(void) {
    open_display();
    Window window = create_gl_window(choose_config(NULL), 8, 8);
    for (int gray = 0; gray < 256; gray++) {
        clear_to_rgb(gray * 0x010101);
        glFlush();
        long five_bits = lround(gray * 31 / 255.0), six_bits = lround(gray * 63 / 255.0);
        CHECK_EQUAL(read_server_pixel(window, 4, 4), five_bits << 11 | six_bits << 5 | five_bits);
    }
    return finish_test();
}
