/* Choosing configs and visuals (GLX 1.4, sections 3.3.3 and 3.4), and the strings.
 *
 * test-xvfb: +extension GLX
 * test-xvfb: -extension GLX
 */
#include "../x11.h"

#define GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB 0x20B2

static int get_visual_attribute(XVisualInfo *visual, int name) {
    int value = -1;
    CHECK_EQUAL(glXGetConfig(display, visual, name, &value), Success);
    return value;
}

static void test_config_sorting(void) {
    GLXFBConfig minimal_config = choose_config(NULL);
    int absent_buffers[] = {GLX_DOUBLEBUFFER, GLX_ALPHA_SIZE, GLX_DEPTH_SIZE, GLX_STENCIL_SIZE,
                    GLX_ACCUM_RED_SIZE, GLX_SAMPLES};
    for (int i = 0; i < 6; i++) CHECK_EQUAL(get_config_attribute(minimal_config, absent_buffers[i]), 0);

    CHECK_EQUAL(get_config_attribute(choose_config(ATTRIBUTES(GLX_DEPTH_SIZE, 1)), GLX_DEPTH_SIZE), 24);
    CHECK_EQUAL(get_config_attribute(choose_config(ATTRIBUTES(GLX_ALPHA_SIZE, 1)), GLX_ALPHA_SIZE), 8);
    CHECK_EQUAL(get_config_attribute(choose_config(ATTRIBUTES(GLX_SAMPLES, 2)), GLX_SAMPLES), 4);
    /* The buffer size is for color-index mode, and the visual type for windows. */
    CHECK(choose_config(ATTRIBUTES(GLX_BUFFER_SIZE, 64)));
    CHECK_EQUAL(get_config_attribute(choose_config(ATTRIBUTES(GLX_BUFFER_SIZE, 32)), GLX_ALPHA_SIZE), 8);
    CHECK(choose_config(ATTRIBUTES(GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, GLX_X_VISUAL_TYPE, GLX_STATIC_GRAY)) == minimal_config);
    int id = get_config_attribute(minimal_config, GLX_FBCONFIG_ID);
    CHECK(choose_config(ATTRIBUTES(GLX_FBCONFIG_ID, id, GLX_STEREO, True)) == minimal_config);

    CHECK_EQUAL(get_config_attribute(choose_config(ATTRIBUTES(GLX_DEPTH_SIZE, 24)), GLX_DEPTH_SIZE), 24);
    CHECK_EQUAL(get_config_attribute(choose_config(ATTRIBUTES(GLX_DEPTH_SIZE, 25)), GLX_DEPTH_SIZE), 32);

    int *unsatisfiable_lists[] = {ATTRIBUTES(GLX_STEREO, True), ATTRIBUTES(GLX_LEVEL, 1), ATTRIBUTES(GLX_DEPTH_SIZE, 33), ATTRIBUTES(GLX_SAMPLES, 8)};
    for (int i = 0; i < 4; i++) {
        int count = -1;
        CHECK(!glXChooseFBConfig(display, 0, unsatisfiable_lists[i], &count) && count == 0);
    }
    CHECK_EQUAL(glXGetFBConfigAttrib(display, minimal_config, 0x7777, &id), GLX_BAD_ATTRIBUTE);
}

static void test_contexts_match_their_configs(void) {
    int pairs[][2] = {{GLX_DOUBLEBUFFER, GL_DOUBLEBUFFER},     {GLX_ALPHA_SIZE, GL_ALPHA_BITS},
                      {GLX_DEPTH_SIZE, GL_DEPTH_BITS},         {GLX_STENCIL_SIZE, GL_STENCIL_BITS},
                      {GLX_ACCUM_RED_SIZE, GL_ACCUM_RED_BITS}, {GLX_SAMPLES, GL_SAMPLES}};
    int count;
    GLXFBConfig *configs = glXGetFBConfigs(display, 0, &count);
    for (int i = 0; i < count; i++) {
        Window window = create_gl_window(configs[i], 8, 8);
        for (int j = 0; j < 6; j++) CHECK_EQUAL(get_integer(pairs[j][1]), get_config_attribute(configs[i], pairs[j][0]));
        clear_to_rgb(GREEN);
        glXSwapBuffers(display, window);
        CHECK_EQUAL(read_server_pixel(window, 4, 4) & WHITE, GREEN);
        destroy_gl_window(window);
    }
    XFree(configs);
}

static void test_visual_attributes(void) {
    int count;
    XVisualInfo *visuals = XGetVisualInfo(display, VisualClassMask, &(XVisualInfo){.class = TrueColor}, &count);
    CHECK(get_visual_attribute(visuals, GLX_DOUBLEBUFFER) && get_visual_attribute(visuals, GLX_STENCIL_SIZE));
    XFree(visuals);

    XVisualInfo *single_buffered = glXChooseVisual(display, 0, ATTRIBUTES(GLX_RGBA));
    XVisualInfo *double_buffered = glXChooseVisual(display, 0, ATTRIBUTES(GLX_RGBA, GLX_DOUBLEBUFFER, GLX_DEPTH_SIZE, 16));
    CHECK_EQUAL(get_visual_attribute(single_buffered, GLX_DOUBLEBUFFER), False);
    CHECK_EQUAL(get_visual_attribute(double_buffered, GLX_DOUBLEBUFFER), True);
    XVisualInfo copy = *double_buffered;
    CHECK_EQUAL(get_visual_attribute(&copy, GLX_DEPTH_SIZE), 24);
    XFree(single_buffered);
    XFree(double_buffered);

    copy.visualid = 1;
    CHECK_EQUAL(get_visual_attribute(&copy, GLX_USE_GL), False);
    CHECK_EQUAL(glXGetConfig(display, &copy, GLX_RGBA, &count), GLX_BAD_VISUAL);
    copy.screen = ScreenCount(display);
    CHECK_EQUAL(glXGetConfig(display, &copy, GLX_USE_GL, &count), GLX_BAD_SCREEN);
}

static void test_every_visual_has_a_fixed_config(void) {
    int count;
    XVisualInfo *visuals = XGetVisualInfo(display, VisualNoMask, NULL, &count);
    int multisampled_count = 0, single_buffered_count = 0;
    for (int i = 0; i < count; i++) {
        GLXFBConfig config = glXGetFBConfigFromVisualSGIX(display, &visuals[i]);
        CHECK_EQUAL(get_config_attribute(config, GLX_VISUAL_ID), visuals[i].visualid);
        CHECK_EQUAL(get_config_attribute(config, GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB), False);
        XFree(glXChooseVisual(display, 0, ATTRIBUTES(GLX_RGBA, GLX_SAMPLES, i % 2 * 4)));
        CHECK_EQUAL(get_visual_attribute(&visuals[i], GLX_FBCONFIG_ID), get_config_attribute(config, GLX_FBCONFIG_ID));
        multisampled_count += get_visual_attribute(&visuals[i], GLX_SAMPLES) == 4;
        single_buffered_count += !get_visual_attribute(&visuals[i], GLX_DOUBLEBUFFER);
    }
    CHECK(count < 8 || (multisampled_count > 0 && single_buffered_count > 0));
    XFree(visuals);

    XVisualInfo *visual = glXChooseVisual(
        display, 0, ATTRIBUTES(GLX_RGBA, GLX_DOUBLEBUFFER, GLX_X_VISUAL_TYPE, GLX_DIRECT_COLOR, GLX_FBCONFIG_ID, 0x7777));
    CHECK(visual && visual->class == DirectColor);
    XFree(visual);
}

static void test_single_buffered_visual_shows_flushed_drawing(void) {
    XVisualInfo *visual = glXChooseVisual(display, 0, ATTRIBUTES(GLX_RGBA)), copy = *visual;
    XFree(visual);
    Window window = create_window(copy.visualid, 0, 8, 8);
    CHECK(glXMakeCurrent(display, window, glXCreateContext(display, &copy, NULL, True)));
    clear_to_rgb(GREEN);
    glFlush();
    CHECK_EQUAL(read_server_pixel(window, 4, 4), GREEN);
    destroy_gl_window(window);
}

static void test_strings_and_proc_addresses(void) {
    int major, minor;
    CHECK(glXQueryExtension(display, NULL, NULL));
    CHECK(glXQueryVersion(display, &major, &minor) && major == 1 && minor == 4);
    CHECK(!strcmp(glXGetClientString(display, GLX_VENDOR), "FixGL"));
    CHECK(strstr(glXQueryExtensionsString(display, 0), "GLX_SGI_swap_control "));
    CHECK(glXGetProcAddress((const GLubyte *)"glXCreateGLXPbufferSGIX"));
    CHECK(glXGetProcAddressARB((const GLubyte *)"glDepthFunc"));
    CHECK(!glXGetProcAddress((const GLubyte *)"glDispatchCompute"));
    CHECK(!glXGetProcAddress((const GLubyte *)"glXWaitVideoSyncSGI"));
}

int main(void) {
    open_display();
    test_visual_attributes();
    test_every_visual_has_a_fixed_config();
    test_single_buffered_visual_shows_flushed_drawing();
    test_config_sorting();
    test_contexts_match_their_configs();
    test_strings_and_proc_addresses();
    CHECK_X_ERROR(Success);
    return finish_test();
}
