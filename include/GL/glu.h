/* GLU 1.3. FixGL has all of it but the tessellator and NURBS: for those, add the system's -lGLU. */
#ifndef __glu_h__
#define __glu_h__

#include <GL/gl.h>

/* Versions, strings and errors. */
#define GLU_FALSE 0
#define GLU_TRUE 1
#define GLU_VERSION_1_1 1
#define GLU_VERSION_1_2 1
#define GLU_VERSION_1_3 1
#define GLU_VERSION 100800
#define GLU_EXTENSIONS 100801
#define GLU_INVALID_ENUM 100900
#define GLU_INVALID_VALUE 100901
#define GLU_OUT_OF_MEMORY 100902
#define GLU_INCOMPATIBLE_GL_VERSION 100903
#define GLU_INVALID_OPERATION 100904

/* Quadrics. */
#define GLU_SMOOTH 100000
#define GLU_FLAT 100001
#define GLU_NONE 100002
#define GLU_POINT 100010
#define GLU_LINE 100011
#define GLU_FILL 100012
#define GLU_SILHOUETTE 100013
#define GLU_OUTSIDE 100020
#define GLU_INSIDE 100021
#define GLU_ERROR 100103

/* The tessellator. */
#define GLU_BEGIN 100100
#define GLU_TESS_BEGIN 100100
#define GLU_TESS_VERTEX 100101
#define GLU_VERTEX 100101
#define GLU_END 100102
#define GLU_TESS_END 100102
#define GLU_NURBS_ERROR 100103
#define GLU_TESS_ERROR 100103
#define GLU_EDGE_FLAG 100104
#define GLU_TESS_EDGE_FLAG 100104
#define GLU_TESS_COMBINE 100105
#define GLU_TESS_BEGIN_DATA 100106
#define GLU_TESS_VERTEX_DATA 100107
#define GLU_TESS_END_DATA 100108
#define GLU_TESS_ERROR_DATA 100109
#define GLU_TESS_EDGE_FLAG_DATA 100110
#define GLU_TESS_COMBINE_DATA 100111
#define GLU_CW 100120
#define GLU_CCW 100121
#define GLU_INTERIOR 100122
#define GLU_EXTERIOR 100123
#define GLU_UNKNOWN 100124
#define GLU_TESS_WINDING_ODD 100130
#define GLU_TESS_WINDING_NONZERO 100131
#define GLU_TESS_WINDING_POSITIVE 100132
#define GLU_TESS_WINDING_NEGATIVE 100133
#define GLU_TESS_WINDING_ABS_GEQ_TWO 100134
#define GLU_TESS_WINDING_RULE 100140
#define GLU_TESS_BOUNDARY_ONLY 100141
#define GLU_TESS_TOLERANCE 100142
#define GLU_TESS_ERROR1 100151
#define GLU_TESS_MISSING_BEGIN_POLYGON 100151
#define GLU_TESS_ERROR2 100152
#define GLU_TESS_MISSING_BEGIN_CONTOUR 100152
#define GLU_TESS_ERROR3 100153
#define GLU_TESS_MISSING_END_POLYGON 100153
#define GLU_TESS_ERROR4 100154
#define GLU_TESS_MISSING_END_CONTOUR 100154
#define GLU_TESS_COORD_TOO_LARGE 100155
#define GLU_TESS_ERROR5 100155
#define GLU_TESS_ERROR6 100156
#define GLU_TESS_NEED_COMBINE_CALLBACK 100156
#define GLU_TESS_ERROR7 100157
#define GLU_TESS_ERROR8 100158
#define GLU_TESS_MAX_COORD 1.0e150

/* NURBS. */
#define GLU_NURBS_MODE 100160
#define GLU_NURBS_TESSELLATOR 100161
#define GLU_NURBS_RENDERER 100162
#define GLU_NURBS_BEGIN 100164
#define GLU_NURBS_VERTEX 100165
#define GLU_NURBS_NORMAL 100166
#define GLU_NURBS_COLOR 100167
#define GLU_NURBS_TEXTURE_COORD 100168
#define GLU_NURBS_END 100169
#define GLU_NURBS_BEGIN_DATA 100170
#define GLU_NURBS_VERTEX_DATA 100171
#define GLU_NURBS_NORMAL_DATA 100172
#define GLU_NURBS_COLOR_DATA 100173
#define GLU_NURBS_TEXTURE_COORD_DATA 100174
#define GLU_NURBS_END_DATA 100175
#define GLU_AUTO_LOAD_MATRIX 100200
#define GLU_CULLING 100201
#define GLU_PARAMETRIC_TOLERANCE 100202
#define GLU_SAMPLING_TOLERANCE 100203
#define GLU_DISPLAY_MODE 100204
#define GLU_SAMPLING_METHOD 100205
#define GLU_U_STEP 100206
#define GLU_V_STEP 100207
#define GLU_OBJECT_PARAMETRIC_ERROR 100208
#define GLU_OBJECT_PATH_LENGTH 100209
#define GLU_MAP1_TRIM_2 100210
#define GLU_MAP1_TRIM_3 100211
#define GLU_PATH_LENGTH 100215
#define GLU_PARAMETRIC_ERROR 100216
#define GLU_DOMAIN_DISTANCE 100217
#define GLU_OUTLINE_POLYGON 100240
#define GLU_OUTLINE_PATCH 100241
#define GLU_NURBS_ERROR1 100251
#define GLU_NURBS_ERROR2 100252
#define GLU_NURBS_ERROR3 100253
#define GLU_NURBS_ERROR4 100254
#define GLU_NURBS_ERROR5 100255
#define GLU_NURBS_ERROR6 100256
#define GLU_NURBS_ERROR7 100257
#define GLU_NURBS_ERROR8 100258
#define GLU_NURBS_ERROR9 100259
#define GLU_NURBS_ERROR10 100260
#define GLU_NURBS_ERROR11 100261
#define GLU_NURBS_ERROR12 100262
#define GLU_NURBS_ERROR13 100263
#define GLU_NURBS_ERROR14 100264
#define GLU_NURBS_ERROR15 100265
#define GLU_NURBS_ERROR16 100266
#define GLU_NURBS_ERROR17 100267
#define GLU_NURBS_ERROR18 100268
#define GLU_NURBS_ERROR19 100269
#define GLU_NURBS_ERROR20 100270
#define GLU_NURBS_ERROR21 100271
#define GLU_NURBS_ERROR22 100272
#define GLU_NURBS_ERROR23 100273
#define GLU_NURBS_ERROR24 100274
#define GLU_NURBS_ERROR25 100275
#define GLU_NURBS_ERROR26 100276
#define GLU_NURBS_ERROR27 100277
#define GLU_NURBS_ERROR28 100278
#define GLU_NURBS_ERROR29 100279
#define GLU_NURBS_ERROR30 100280
#define GLU_NURBS_ERROR31 100281
#define GLU_NURBS_ERROR32 100282
#define GLU_NURBS_ERROR33 100283
#define GLU_NURBS_ERROR34 100284
#define GLU_NURBS_ERROR35 100285
#define GLU_NURBS_ERROR36 100286
#define GLU_NURBS_ERROR37 100287

typedef struct GLUquadric GLUquadric, GLUquadricObj;
typedef struct GLUtesselator GLUtesselator, GLUtesselatorObj, GLUtriangulatorObj;
typedef struct GLUnurbs GLUnurbs, GLUnurbsObj;

#ifdef __cplusplus
extern "C" {
#endif

/* Callbacks of every kind are cast to this type. */
typedef void (*_GLUfuncptr)(void);

/* These are in the system's libGLU. */
GLUtesselator *gluNewTess(void);
void gluDeleteTess(GLUtesselator *tess);
void gluTessCallback(GLUtesselator *tess, GLenum which, _GLUfuncptr callback);
void gluTessProperty(GLUtesselator *tess, GLenum which, GLdouble value);
void gluGetTessProperty(GLUtesselator *tess, GLenum which, GLdouble *value);
void gluTessNormal(GLUtesselator *tess, GLdouble x, GLdouble y, GLdouble z);
void gluTessBeginPolygon(GLUtesselator *tess, void *polygon_data);
void gluTessBeginContour(GLUtesselator *tess);
void gluTessVertex(GLUtesselator *tess, GLdouble *position, void *vertex_data);
void gluTessEndContour(GLUtesselator *tess);
void gluTessEndPolygon(GLUtesselator *tess);
void gluBeginPolygon(GLUtesselator *tess);
void gluNextContour(GLUtesselator *tess, GLenum type);
void gluEndPolygon(GLUtesselator *tess);

GLUnurbs *gluNewNurbsRenderer(void);
void gluDeleteNurbsRenderer(GLUnurbs *nurbs);
void gluNurbsCallback(GLUnurbs *nurbs, GLenum which, _GLUfuncptr callback);
void gluNurbsCallbackData(GLUnurbs *nurbs, void *data);
void gluNurbsProperty(GLUnurbs *nurbs, GLenum property, GLfloat value);
void gluGetNurbsProperty(GLUnurbs *nurbs, GLenum property, GLfloat *value);
void gluLoadSamplingMatrices(GLUnurbs *nurbs, const GLfloat *modelview, const GLfloat *projection, const GLint *viewport);
void gluBeginCurve(GLUnurbs *nurbs);
void gluNurbsCurve(GLUnurbs *nurbs, GLint knot_count, GLfloat *knots, GLint stride, GLfloat *points, GLint order,
                   GLenum type);
void gluEndCurve(GLUnurbs *nurbs);
void gluBeginSurface(GLUnurbs *nurbs);
void gluNurbsSurface(GLUnurbs *nurbs, GLint s_knot_count, GLfloat *s_knots, GLint t_knot_count, GLfloat *t_knots,
                     GLint s_stride, GLint t_stride, GLfloat *points, GLint s_order, GLint t_order, GLenum type);
void gluEndSurface(GLUnurbs *nurbs);
void gluBeginTrim(GLUnurbs *nurbs);
void gluPwlCurve(GLUnurbs *nurbs, GLint count, GLfloat *points, GLint stride, GLenum type);
void gluEndTrim(GLUnurbs *nurbs);

#ifdef __cplusplus
}
#endif

/* From here on, generated by `UPDATE_HEADERS=1 cargo test`. */


#ifdef __cplusplus
extern "C" {
#endif

GLint gluScaleImage(GLenum format, GLsizei width_in, GLsizei height_in, GLenum type_in, const void *data_in, GLsizei width_out, GLsizei height_out, GLenum type_out, void *data_out);
GLint gluBuild1DMipmaps(GLenum target, GLint internal_format, GLsizei width, GLenum format, GLenum data_type, const void *data);
GLint gluBuild1DMipmapLevels(GLenum target, GLint internal_format, GLsizei width, GLenum format, GLenum data_type, GLint level, GLint base, GLint max, const void *data);
GLint gluBuild2DMipmaps(GLenum target, GLint internal_format, GLsizei width, GLsizei height, GLenum format, GLenum data_type, const void *data);
GLint gluBuild2DMipmapLevels(GLenum target, GLint internal_format, GLsizei width, GLsizei height, GLenum format, GLenum data_type, GLint level, GLint base, GLint max, const void *data);
GLint gluBuild3DMipmaps(GLenum target, GLint internal_format, GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum data_type, const void *data);
GLint gluBuild3DMipmapLevels(GLenum target, GLint internal_format, GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum data_type, GLint level, GLint base, GLint max, const void *data);
void gluOrtho2D(GLdouble left, GLdouble right, GLdouble bottom, GLdouble top);
void gluPerspective(GLdouble fovy, GLdouble aspect, GLdouble z_near, GLdouble z_far);
void gluLookAt(GLdouble eye_x, GLdouble eye_y, GLdouble eye_z, GLdouble center_x, GLdouble center_y, GLdouble center_z, GLdouble up_x, GLdouble up_y, GLdouble up_z);
void gluPickMatrix(GLdouble x, GLdouble y, GLdouble width, GLdouble height, GLint *viewport);
GLint gluProject(GLdouble x, GLdouble y, GLdouble z, const GLdouble *modelview, const GLdouble *projection, const GLint *viewport, GLdouble *window_x, GLdouble *window_y, GLdouble *window_z);
GLint gluUnProject(GLdouble x, GLdouble y, GLdouble z, const GLdouble *modelview, const GLdouble *projection, const GLint *viewport, GLdouble *object_x, GLdouble *object_y, GLdouble *object_z);
GLint gluUnProject4(GLdouble x, GLdouble y, GLdouble z, GLdouble clip_w, const GLdouble *modelview, const GLdouble *projection, const GLint *viewport, GLdouble depth_near, GLdouble depth_far, GLdouble *object_x, GLdouble *object_y, GLdouble *object_z, GLdouble *object_w);
GLUquadric *gluNewQuadric(void);
void gluDeleteQuadric(GLUquadric *quadric);
void gluQuadricCallback(GLUquadric *quadric, GLenum which, _GLUfuncptr callback);
void gluQuadricDrawStyle(GLUquadric *quadric, GLenum style);
void gluQuadricNormals(GLUquadric *quadric, GLenum normals);
void gluQuadricOrientation(GLUquadric *quadric, GLenum orientation);
void gluQuadricTexture(GLUquadric *quadric, GLboolean textured);
void gluSphere(GLUquadric *quadric, GLdouble radius, GLint slices, GLint stacks);
void gluCylinder(GLUquadric *quadric, GLdouble base, GLdouble top, GLdouble height, GLint slices, GLint stacks);
void gluDisk(GLUquadric *quadric, GLdouble inner, GLdouble outer, GLint slices, GLint loops);
void gluPartialDisk(GLUquadric *quadric, GLdouble inner, GLdouble outer, GLint slices, GLint loops, GLdouble start, GLdouble sweep);
const GLubyte *gluGetString(GLenum name);
const GLubyte *gluErrorString(GLenum error);
GLboolean gluCheckExtension(const GLubyte *name, const GLubyte *extensions);

#ifdef __cplusplus
}
#endif

#endif
