/* Texture names, parameters, proxies and completeness, and their interaction with queued draws and attribute stacks. */
#include "../textures.h"

static void test_names_and_targets(void) {
    create_context(4, 4);
    GLuint name;
    glGenTextures(1, &name);
    CHECK(!glIsTexture(name));
    glBindTexture(GL_TEXTURE_CUBE_MAP, name);
    CHECK(glIsTexture(name));
    glBindTexture(GL_TEXTURE_2D, name);
    CHECK_ERROR(GL_INVALID_OPERATION);
    glActiveTexture(GL_TEXTURE7);
    CHECK_EQUAL(get_integer(GL_TEXTURE_BINDING_CUBE_MAP), 0);
    glDeleteTextures(1, &name);
    glActiveTexture(GL_TEXTURE0);
    CHECK_EQUAL(get_integer(GL_TEXTURE_BINDING_CUBE_MAP), 0);
    glActiveTexture(GL_TEXTURE0 + get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS));
    CHECK_ERROR(GL_INVALID_ENUM);
}

static void test_texture_parameters(void) {
    static const struct {
        GLenum name;
        GLfloat initial, modified;
    } table[] = {
        {GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_NEAREST},
        {GL_TEXTURE_MAG_FILTER, GL_LINEAR, GL_NEAREST},
        {GL_TEXTURE_WRAP_S, GL_REPEAT, GL_CLAMP},
        {GL_TEXTURE_WRAP_T, GL_REPEAT, GL_MIRRORED_REPEAT},
        {GL_TEXTURE_WRAP_R, GL_REPEAT, GL_CLAMP_TO_BORDER},
        {GL_TEXTURE_PRIORITY, 1, 0.25f},
        {GL_TEXTURE_MIN_LOD, -1000, 1.5f},
        {GL_TEXTURE_MAX_LOD, 1000, 2.5f},
        {GL_TEXTURE_LOD_BIAS, 0, -0.5f},
        {GL_TEXTURE_BASE_LEVEL, 0, 3},
        {GL_TEXTURE_MAX_LEVEL, 1000, 4},
        {GL_TEXTURE_MAX_ANISOTROPY_EXT, 1, 8},
        {GL_DEPTH_TEXTURE_MODE, GL_LUMINANCE, GL_ALPHA},
        {GL_TEXTURE_COMPARE_MODE, GL_NONE, GL_COMPARE_R_TO_TEXTURE},
        {GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL, GL_NOTEQUAL},
        {GL_GENERATE_MIPMAP, GL_FALSE, GL_TRUE},
    };
    create_context(4, 4);
    for (int i = 0; i < COUNT(table); i++) {
        glPushAttrib(GL_TEXTURE_BIT);
        glTexParameterf(GL_TEXTURE_3D, table[i].name, table[i].modified);
        CHECK_EQUAL(get_texture_parameter(GL_TEXTURE_3D, table[i].name), table[i].modified);
        CHECK_EQUAL(get_texture_parameter(GL_TEXTURE_2D, table[i].name), table[i].initial);
        glPopAttrib();
        CHECK_EQUAL(get_texture_parameter(GL_TEXTURE_3D, table[i].name), table[i].initial);
    }
    CHECK_ERROR(GL_NO_ERROR);

    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 0.5f);
    CHECK_ERROR(GL_INVALID_VALUE);
    glTexParameteri(GL_TEXTURE_RECTANGLE_ARB, GL_TEXTURE_WRAP_S, GL_REPEAT);
    CHECK_ERROR(GL_INVALID_ENUM);
    CHECK_EQUAL(get_texture_parameter(GL_TEXTURE_RECTANGLE_ARB, GL_TEXTURE_WRAP_S), GL_CLAMP_TO_EDGE);
}

static void test_priorities(void) {
    create_context(4, 4);
    GLuint names[3] = {5, 6, 99};
    GLfloat priorities[3] = {0.5f, -2, 1};
    glBindTexture(GL_TEXTURE_1D, 5);
    glBindTexture(GL_TEXTURE_2D, 6);
    glNewList(1, GL_COMPILE);
    glPrioritizeTextures(3, names, priorities);
    glEndList();
    priorities[0] = 0.75f;
    CHECK_EQUAL(get_texture_parameter(GL_TEXTURE_1D, GL_TEXTURE_PRIORITY), 1);
    glCallList(1);
    CHECK_EQUAL(get_texture_parameter(GL_TEXTURE_1D, GL_TEXTURE_PRIORITY), 0.5);
    CHECK_EQUAL(get_texture_parameter(GL_TEXTURE_2D, GL_TEXTURE_PRIORITY), 0);

    GLboolean residences[3] = {7, 7, 7};
    CHECK(glAreTexturesResident(2, names, residences));
    CHECK_EQUAL(residences[0], 7);
    CHECK_ERROR(GL_NO_ERROR);
    CHECK(!glAreTexturesResident(3, names, residences));
    CHECK_ERROR(GL_INVALID_VALUE);
}

static void test_proxy_textures(void) {
    create_context(4, 4);
    int max_size = get_integer(GL_MAX_TEXTURE_SIZE);
    glNewList(1, GL_COMPILE);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 1, GL_LUMINANCE8_ALPHA8, max_size / 2 + 2, 6, 1, GL_RGB, GL_FLOAT, NULL);
    glEndList();
    CHECK_EQUAL(get_level_parameter(GL_PROXY_TEXTURE_2D, 1, GL_TEXTURE_WIDTH), max_size / 2 + 2);
    CHECK_EQUAL(get_level_parameter(GL_PROXY_TEXTURE_2D, 1, GL_TEXTURE_BORDER), 1);
    CHECK_EQUAL(get_level_parameter(GL_PROXY_TEXTURE_2D, 1, GL_TEXTURE_LUMINANCE_SIZE), 8);
    CHECK_EQUAL(get_level_parameter(GL_PROXY_TEXTURE_2D, 1, GL_TEXTURE_RED_SIZE), 0);
    glTexImage2D(GL_PROXY_TEXTURE_2D, 1, GL_RGB, max_size, 4, 0, GL_RGB, GL_FLOAT, NULL);
    CHECK_EQUAL(get_level_parameter(GL_PROXY_TEXTURE_2D, 1, GL_TEXTURE_WIDTH), 0);
    CHECK_ERROR(GL_NO_ERROR);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGB, max_size, 4, 0, GL_RGB, GL_FLOAT, NULL);
    CHECK_ERROR(GL_INVALID_VALUE);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB, 2048, 2048, 2048, 0, GL_RGB, GL_FLOAT, NULL);
    CHECK_ERROR(GL_OUT_OF_MEMORY);
}

/* An incomplete texture disables its unit, so the fragments keep the quad's white. */
static void test_completeness(void) {
    static const GLubyte black[16];
    create_context(4, 4);
    glEnable(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, black);
    draw_textured_quad(1, 1);
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, black);
    draw_textured_quad(1, 1);
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGB8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, black);
    draw_textured_quad(1, 1);
    CHECK_PIXEL(0, 0, 0, 0, 0, 255);
    glEnable(GL_TEXTURE_3D);
    draw_textured_quad(1, 1);
    CHECK_PIXEL(0, 0, 255, 255, 255, 255);
}

/* `size` determines whether the update copies the image or flushes the queued draws. */
static void test_texture_update_between_draws(int size) {
    static const GLubyte red[4] = {255, 0, 0, 255}, green[4] = {0, 255, 0, 255};
    create_context(3, 1);
    glEnable(GL_TEXTURE_2D);
    GLuint name = 1;
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    for (int x = 0; x < 3; x++) {
        if (x < 2) glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, x ? green : red);
        else upload_solid_texture(GL_RGB, 0, 0, 255, 0);
        glViewport(x, 0, 1, 1);
        draw_textured_quad(0, 0);
    }
    glDeleteTextures(1, &name);
    CHECK_PIXEL(0, 0, 255, 0, 0, 255);
    CHECK_PIXEL(1, 0, 0, 255, 0, 255);
    CHECK_PIXEL(2, 0, 0, 0, 255, 255);
}

static void test_shared_texture(void) {
    OSMesaContext first = create_context(1, 1), second = OSMesaCreateContext(OSMESA_RGBA, first);
    glEnable(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, 3);
    upload_solid_texture(GL_RGB, 255, 0, 0, 0);
    draw_textured_quad(1, 1);

    GLubyte second_color_buffer[4];
    OSMesaMakeCurrent(second, second_color_buffer, GL_UNSIGNED_BYTE, 1, 1);
    glBindTexture(GL_TEXTURE_2D, 3);
    CHECK_EQUAL(get_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH), 1);
    upload_solid_texture(GL_RGB, 0, 255, 0, 0);
    glDeleteTextures(1, (GLuint[]){3});

    OSMesaMakeCurrent(first, color_buffer, GL_UNSIGNED_BYTE, 1, 1);
    OSMesaDestroyContext(second);
    CHECK(!glIsTexture(3));
    draw_textured_quad(1, 1);
    CHECK_PIXEL(0, 0, 0, 255, 0, 255);
}

int main(void) {
    test_names_and_targets();
    test_texture_parameters();
    test_priorities();
    test_proxy_textures();
    test_completeness();
    test_texture_update_between_draws(2);
    test_texture_update_between_draws(600);
    test_shared_texture();
    return finish_test();
}
