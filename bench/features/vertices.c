/* Vertex submission, evaluators, feedback and selection. */
#include "features.h"

enum { RING_COUNT = 128 };

static void prepare_fine_torus(void) { prepare_torus(RING_COUNT); }
static void prepare_parametric_torus(void) { prepare_torus(parameters[0]); }

/* The torus covers few pixels, so that vertex processing dominates. */
static void prepare_distant_torus(void) {
    prepare_fine_torus();
    glScalef(0.2f, 0.2f, 0.2f);
    glEnable(GL_NORMALIZE);
}

static void store_component(void *array, GLenum type, int index, float value) {
    switch (type) {
    case GL_SHORT: ((GLshort *)array)[index] = value * 10000; break;
    case GL_INT: ((GLint *)array)[index] = value * 10000; break;
    default: ((GLdouble *)array)[index] = value * 10000; break;
    }
}

/* Positions of the given type, normals as signed bytes, and colors as unsigned ones. */
static void prepare_typed_arrays(void) {
    prepare_distant_torus();
    void *positions = malloc(torus.vertex_count * 3 * sizeof(GLdouble));
    GLbyte *normals = malloc(torus.vertex_count * 3);
    REPEAT(i, torus.vertex_count * 3) {
        store_component(positions, parameters[0], i, torus.vertices[i / 3].position[i % 3]);
        normals[i] = torus.vertices[i / 3].normal[i % 3] * 127;
    }
    glVertexPointer(3, parameters[0], 0, positions);
    glNormalPointer(GL_BYTE, 0, normals);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, generate_image(0, RING_COUNT + 1, RING_COUNT + 1));
    glEnableClientState(GL_COLOR_ARRAY);
    glEnable(GL_COLOR_MATERIAL);
    glScalef(1e-4f, 1e-4f, 1e-4f);
}

static void draw_array_elements(void) {
    glBegin(GL_TRIANGLES);
    REPEAT(i, torus.index_count) glArrayElement(torus.indices[i]);
    glEnd();
}

static void draw_immediate_doubles(void) {
    glBegin(GL_TRIANGLES);
    REPEAT(i, torus.index_count) {
        const Vertex *vertex = &torus.vertices[torus.indices[i]];
        glColor3ub(i, i >> 4, i >> 8);
        glTexCoord2d(vertex->uv[0], vertex->uv[1]);
        glNormal3d(vertex->normal[0], vertex->normal[1], vertex->normal[2]);
        glVertex3d(vertex->position[0], vertex->position[1], vertex->position[2]);
    }
    glEnd();
}

static void draw_with_per_triangle_material(void) {
    glBegin(GL_TRIANGLES);
    REPEAT(i, torus.index_count / 8) {
        if (i % 3 == 0) glMaterialfv(GL_FRONT, GL_DIFFUSE, VEC(i % 7 / 7.0f, 1, 1, 1));
        glVertex3fv(torus.vertices[torus.indices[i]].position);
    }
    glEnd();
}

static void draw_small_element_ranges(void) {
    REPEAT(i, 4000) glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_INT, torus.indices + i * 6);
}

static void draw_small_array_ranges(void) {
    REPEAT(i, 4000) glDrawArrays(GL_TRIANGLE_STRIP, i * 4, 4);
}

static void prepare_torus_buffer(void) {
    prepare_distant_torus();
    glBindBuffer(GL_ARRAY_BUFFER, 1);
    glBufferData(GL_ARRAY_BUFFER, torus.vertex_count * sizeof(Vertex), torus.vertices, GL_STREAM_DRAW);
    bind_mesh(&(Mesh){0});
}

static void stream_vertices(void) {
    REPEAT(i, 500) {
        glBufferSubData(GL_ARRAY_BUFFER, i * 16 * sizeof(Vertex), 16 * sizeof(Vertex), torus.vertices + i * 16);
        glDrawArrays(GL_TRIANGLE_STRIP, i * 16, 16);
    }
}

static void prepare_spot_lights(void) {
    prepare_distant_torus();
    enable_lights(8, 1);
    glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, 1);
    REPEAT(i, 8) glLightf(GL_LIGHT0 + i, GL_SPOT_CUTOFF, 60);
}

static void prepare_clip_planes(void) {
    prepare_fine_torus();
    REPEAT(i, 6) {
        glClipPlane(GL_CLIP_PLANE0 + i, (GLdouble[]){cos(i), 0.2, sin(i), 1.1});
        glEnable(GL_CLIP_PLANE0 + i);
    }
}

static void prepare_bezier_patch(void) {
    GLfloat points[16][3];
    REPEAT(i, 16) memcpy(points[i], VEC(i % 4 * 60, i / 4 * 60, get_random_float(i, 0, -1, 1)), sizeof *points);
    glMap2f(GL_MAP2_VERTEX_3, 0, 1, 3, 4, 0, 1, 12, 4, *points);
    glMap1f(GL_MAP1_VERTEX_3, 0, 1, 3, 4, *points);
    glMapGrid2f(64, 0, 1, 64, 0, 1);
    glEnable(GL_MAP1_VERTEX_3);
    glEnable(GL_MAP2_VERTEX_3);
    glEnable(GL_AUTO_NORMAL);
    enable_lights(1, 0);
}

static void evaluate_mesh(void) { glEvalMesh2(GL_FILL, 0, 64, 0, 64); }

static void evaluate_curve(void) {
    glBegin(GL_LINE_STRIP);
    REPEAT(i, 4000) glEvalCoord1f(i / 4000.0f);
    glEnd();
}

static void run_feedback_or_selection(void) {
    static GLfloat feedback[RING_COUNT * RING_COUNT * 64];
    static GLuint hits[RING_COUNT * RING_COUNT];
    glFeedbackBuffer(sizeof feedback / sizeof *feedback, GL_3D_COLOR, feedback);
    glSelectBuffer(sizeof hits / sizeof *hits, hits);
    glRenderMode(parameters[0]);
    glPushName(0);
    for (int i = 0; i < torus.index_count; i += parameters[1]) {
        glLoadName(i);
        glDrawElements(GL_TRIANGLES, parameters[1], GL_UNSIGNED_INT, torus.indices + i);
    }
    if (glRenderMode(GL_RENDER) <= 0) exit_with_error("nothing was captured");
}

const Feature vertex_features[] = {
    FEATURE("arrays-short", prepare_typed_arrays, draw_torus, GL_SHORT),
    FEATURE("arrays-int", prepare_typed_arrays, draw_torus, GL_INT),
    FEATURE("arrays-double", prepare_typed_arrays, draw_torus, GL_DOUBLE),
    FEATURE("array-element", prepare_distant_torus, draw_array_elements, 0),
    FEATURE("immediate-double", prepare_distant_torus, draw_immediate_doubles, 0),
    FEATURE("immediate-material", prepare_distant_torus, draw_with_per_triangle_material, 0),
    FEATURE("small-draw-elements", prepare_distant_torus, draw_small_element_ranges, 0),
    FEATURE("small-draw-arrays", prepare_distant_torus, draw_small_array_ranges, 0),
    FEATURE("small-buffer-draws", prepare_torus_buffer, draw_small_array_ranges, 0),
    FEATURE("stream-buffer", prepare_torus_buffer, stream_vertices, 0),
    FEATURE("spot-lights", prepare_spot_lights, draw_torus, 0),
    FEATURE("clip-planes", prepare_clip_planes, draw_torus, 0),
    FEATURE("evaluate-mesh", prepare_bezier_patch, evaluate_mesh, 0),
    FEATURE("evaluate-curve", prepare_bezier_patch, evaluate_curve, 0),
    FEATURE("feedback", prepare_fine_torus, run_feedback_or_selection, GL_FEEDBACK, RING_COUNT * RING_COUNT * 6),
    FEATURE("selection", prepare_fine_torus, run_feedback_or_selection, GL_SELECT, 48),
    FEATURE("scale-triangles-1", prepare_parametric_torus, draw_torus, 160),
    FEATURE("scale-triangles-10", prepare_parametric_torus, draw_torus, 506),
    FEATURE_ON(MULTISAMPLED, 0, "multisample-coarse", prepare_parametric_torus, draw_torus, 16),
    FEATURE_ON(MULTISAMPLED, 0, "multisample-fine", prepare_parametric_torus, draw_torus, RING_COUNT),
    {0},
};
