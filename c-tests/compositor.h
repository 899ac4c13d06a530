/* A minimal Wayland compositor on a thread of the test. It records commits, and can withhold buffers and callbacks.
 * Read and change `compositor` only after a round trip. */
#ifndef COMPOSITOR_H
#define COMPOSITOR_H

#include "check.h"
#include <pthread.h>
#include <sys/socket.h>
#include <wayland-server.h>

enum { MAX_HELD_BUFFERS = 8 };

struct held_buffer {
    struct wl_resource *resource;
    struct wl_listener destroy_listener;
    uint32_t first_pixel;
    int commit_index;
};

static struct {
    /* A buffer is released after this many later commits. */
    int hold_count;
    int withholds_callbacks;

    int commit_count, callback_count;
    int width, height, x_offset, y_offset;
    uint32_t format, top_left_pixel, bottom_left_pixel;

    struct wl_display *display;
    struct held_buffer held_buffers[MAX_HELD_BUFFERS];
    int socket;
} compositor;

static uint32_t read_buffer_pixel(struct wl_resource *resource, int y) {
    struct wl_shm_buffer *buffer = wl_shm_buffer_get(resource);
    return *(uint32_t *)((char *)wl_shm_buffer_get_data(buffer) + y * wl_shm_buffer_get_stride(buffer));
}

static void forget_held_buffer(struct wl_listener *listener, void *data) {
    (void)data;
    struct held_buffer *held = wl_container_of(listener, held, destroy_listener);
    wl_list_remove(&listener->link);
    held->resource = NULL;
}

static void release_old_buffers(void) {
    for (struct held_buffer *held = compositor.held_buffers; held < compositor.held_buffers + MAX_HELD_BUFFERS; held++) {
        if (!held->resource) continue;
        CHECK_EQUAL(read_buffer_pixel(held->resource, 0), held->first_pixel);
        if (compositor.commit_count - held->commit_index < compositor.hold_count) continue;
        wl_buffer_send_release(held->resource);
        forget_held_buffer(&held->destroy_listener, NULL);
    }
}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static void handle_destroy(struct wl_client *client, struct wl_resource *surface) { wl_resource_destroy(surface); }

static void handle_offset(struct wl_client *client, struct wl_resource *surface, int x, int y) {
    compositor.x_offset += x;
    compositor.y_offset += y;
}

static void handle_attach(struct wl_client *client, struct wl_resource *surface, struct wl_resource *buffer, int x,
                          int y) {
    CHECK(wl_resource_get_version(surface) < WL_SURFACE_OFFSET_SINCE_VERSION || (x == 0 && y == 0));
    handle_offset(client, surface, x, y);
    wl_resource_set_user_data(surface, buffer);
}

static void handle_damage(struct wl_client *client, struct wl_resource *surface, int x, int y, int width, int height) {}

static void handle_frame(struct wl_client *client, struct wl_resource *surface, uint32_t id) {
    struct wl_resource *callback = wl_resource_create(client, &wl_callback_interface, 1, id);
    compositor.callback_count++;
    if (compositor.withholds_callbacks) return;
    wl_callback_send_done(callback, 0);
    wl_resource_destroy(callback);
}

static void handle_commit(struct wl_client *client, struct wl_resource *surface) {
    struct wl_resource *resource = wl_resource_get_user_data(surface);
    struct wl_shm_buffer *buffer = wl_shm_buffer_get(resource);
    compositor.width = wl_shm_buffer_get_width(buffer);
    compositor.height = wl_shm_buffer_get_height(buffer);
    compositor.format = wl_shm_buffer_get_format(buffer);
    compositor.top_left_pixel = read_buffer_pixel(resource, 0);
    compositor.bottom_left_pixel = read_buffer_pixel(resource, compositor.height - 1);
    struct held_buffer *held = &compositor.held_buffers[++compositor.commit_count % MAX_HELD_BUFFERS];
    *held = (struct held_buffer){
        resource, {.notify = forget_held_buffer}, compositor.top_left_pixel, compositor.commit_count};
    wl_resource_add_destroy_listener(resource, &held->destroy_listener);
    release_old_buffers();
}

static void handle_create_surface(struct wl_client *client, struct wl_resource *parent, uint32_t id) {
    static const struct wl_surface_interface handlers = {.destroy = handle_destroy,
                                                         .attach = handle_attach,
                                                         .damage = handle_damage,
                                                         .frame = handle_frame,
                                                         .commit = handle_commit,
                                                         .offset = handle_offset};
    struct wl_resource *surface = wl_resource_create(client, &wl_surface_interface, wl_resource_get_version(parent), id);
    wl_resource_set_implementation(surface, &handlers, NULL, NULL);
}

static void handle_bind(struct wl_client *client, void *data, uint32_t version, uint32_t id) {
    static const struct wl_compositor_interface handlers = {.create_surface = handle_create_surface};
    struct wl_resource *resource = wl_resource_create(client, &wl_compositor_interface, version, id);
    wl_resource_set_implementation(resource, &handlers, NULL, NULL);
}

static void *run_compositor(void *display) {
    wl_display_run(display);
    return NULL;
}

#pragma GCC diagnostic pop

/* Returns the client's end of the connection. The name of the wl_compositor global is 1. */
static int start_compositor(int has_shm) {
    int sockets[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, sockets);
    compositor.socket = sockets[0];
    compositor.display = wl_display_create();
    wl_global_create(compositor.display, &wl_compositor_interface, 5, NULL, handle_bind);
    if (has_shm) wl_display_init_shm(compositor.display);
    wl_client_create(compositor.display, sockets[0]);
    pthread_t thread;
    pthread_create(&thread, NULL, run_compositor, compositor.display);
    return sockets[1];
}

#endif
