/* SDL2 with an OpenGL context, or with the argument "renderer" its 2D renderer, which draws with OpenGL. */
#include <SDL.h>
#include <SDL_opengl.h>
#include <assert.h>

#include "test_pattern.h"

static void run_renderer_loop(SDL_Window *window) {
    SDL_Renderer *renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED);
    SDL_RendererInfo info;
    assert(SDL_GetRendererInfo(renderer, &info) == 0 && !strcmp(info.name, "opengl"));
    SDL_Texture *lower_half = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, 2, 1);
    SDL_UpdateTexture(lower_half, NULL, (Uint32[]){0xFFFF0000, 0xFF00FF00}, 8);
    for (;;) {
        SDL_PumpEvents();
        SDL_SetRenderDrawColor(renderer, 255, 255, 255, 255);
        SDL_RenderClear(renderer);
        SDL_SetRenderDrawColor(renderer, 0, 0, 255, 255);
        SDL_RenderFillRect(renderer, &(SDL_Rect){100, 0, 100, 50});
        SDL_RenderCopy(renderer, lower_half, NULL, &(SDL_Rect){0, 50, 200, 50});
        SDL_RenderPresent(renderer);
        exit_if_displayed();
    }
}

int main(int argc, char **argv) {
    assert(SDL_Init(SDL_INIT_VIDEO) == 0);
    SDL_Window *window = SDL_CreateWindow("picture", 0, 0, 200, 100, SDL_WINDOW_OPENGL);
    if (argc > 1 && !strcmp(argv[1], "renderer")) run_renderer_loop(window);
    assert(SDL_GL_CreateContext(window));
    for (;;) {
        SDL_PumpEvents();
        DRAW_TEST_PATTERN();
        SDL_GL_SwapWindow(window);
        exit_if_displayed();
    }
}
