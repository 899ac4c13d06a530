/* Draws the test pattern in a resizable SDL2 window, until the compositor goes away. */
#include <SDL.h>
#include <SDL_opengl.h>
#include <assert.h>

#include "test_pattern.h"

int main(void) {
    assert(SDL_VideoInit("wayland") == 0);
    SDL_Window *window = SDL_CreateWindow("picture", 0, 0, 200, 100, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    assert(SDL_GL_CreateContext(window) && !strncmp((const char *)glGetString(GL_RENDERER), "FixGL", 5));
    SDL_GL_SetSwapInterval(1);
    for (int frame = 0; !SDL_QuitRequested(); frame++) {
        if (frame == 3) SDL_SetWindowFullscreen(window, SDL_WINDOW_FULLSCREEN_DESKTOP);
        int width, height;
        SDL_GL_GetDrawableSize(window, &width, &height);
        glViewport(0, 0, width, height);
        DRAW_TEST_PATTERN();
        SDL_GL_SwapWindow(window);
    }
}
