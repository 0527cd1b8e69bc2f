<?php
// WP_HTTP_BLOCK_EXTERNAL exempts localhost and does not cover mail.
add_filter('pre_http_request', fn() => new WP_Error('offline', 'offline'));
add_filter('pre_wp_mail', '__return_true');
add_filter('wp_is_comment_flood', '__return_false', 99);

add_action('init', function () {
    register_post_type('book', [
        'label' => 'Books',
        'public' => true,
        'show_in_rest' => true,
        'rest_base' => 'books',
        'supports' => ['title', 'editor', 'author', 'thumbnail', 'custom-fields'],
    ]);
    register_taxonomy('genre', 'book', ['label' => 'Genres', 'show_in_rest' => true, 'rest_base' => 'genres']);
    $shown = ['show_in_rest' => true, 'single' => true];
    register_post_meta('post', 'subtitle', $shown + ['type' => 'string']);
    register_post_meta('book', 'isbn', $shown + ['type' => 'string']);
    register_post_meta('book', 'page_count', $shown + ['type' => 'integer']);
    register_post_meta('book', 'in_print', $shown + ['type' => 'boolean']);
    register_nav_menu('main', 'Main menu');
});

add_action('widgets_init', fn() => register_sidebar(['id' => 'footer', 'name' => 'Footer']));
