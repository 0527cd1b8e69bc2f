<?php
// Answers as Yoast SEO 28 was seen to: custom fields on posts alone, and an administrator's bulk editor for the rest.
const SEO_KEYS = ['seo_title' => '_yoast_wpseo_title', 'meta_description' => '_yoast_wpseo_metadesc', 'focus_keyphrase' => '_yoast_wpseo_focuskw'];

add_action('init', function () {
    get_role('administrator')->has_cap('wpseo_manage_options') || get_role('administrator')->add_cap('wpseo_manage_options');
    foreach (SEO_KEYS as $key)
        register_post_meta('post', $key, ['show_in_rest' => true, 'single' => true, 'type' => 'string', 'auth_callback' => '__return_true']);
});

add_action('rest_api_init', function () {
    $route = fn($path, $method, $needs, $callback) => register_rest_route('yoast/v1', $path,
        ['methods' => $method, 'callback' => $callback, 'permission_callback' => fn() => current_user_can($needs)]);

    $route('/meta/search', 'GET', 'edit_posts', function ($asked) {
        $found = [];
        foreach (get_post_meta($asked['post_id']) as $key => [$value])
            if (str_starts_with($key, $asked['query'])) $found[] = compact('key', 'value');
        return ['meta' => array_slice($found, 0, 25)];
    });
    $route('/bulk_editor/posts', 'GET', 'wpseo_manage_options', function ($asked) {
        $list = new WP_Query(['post_type' => $asked['content_type'], 'post_status' => ['publish', 'draft'], 'has_password' => false,
            'orderby' => 'ID', 'posts_per_page' => $asked['per_page'], 'paged' => $asked['page'], 'fields' => 'ids']);
        $row = fn($id) => ['id' => $id, 'editable' => true] + array_map(fn($key) => get_post_meta($id, $key, true), SEO_KEYS);
        return ['posts' => array_map($row, $list->posts), 'total_pages' => $list->max_num_pages];
    });
    $route('/bulk_editor/update_search', 'POST', 'wpseo_manage_options', function ($asked) {
        foreach ($asked['items'] as $item)
            foreach (array_intersect_key(SEO_KEYS, $item) as $name => $key) update_post_meta($item['id'], $key, wp_slash($item[$name]));
        return ['results' => []];
    });
});

add_filter('pre_get_document_title', fn() => get_post_meta(get_queried_object_id(), SEO_KEYS['seo_title'], true));
add_action('wp_head', fn() => printf('<meta name="description" content="%s">', esc_attr(get_post_meta(get_queried_object_id(), SEO_KEYS['meta_description'], true))));
