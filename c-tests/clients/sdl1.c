#include <SDL.h>
#include <SDL_opengl.h>
#include <assert.h>

#include "test_pattern.h"

int main(void) {
    assert(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_GL_SetAttribute(SDL_GL_DOUBLEBUFFER, 1);
    assert(SDL_SetVideoMode(200, 100, 0, SDL_OPENGL));
    for (;;) {
        SDL_PumpEvents();
        DRAW_TEST_PATTERN();
        SDL_GL_SwapBuffers();
        exit_if_displayed();
    }
}
