<?php
// Behaves as Elementor 4 was seen to: it draws a page from its layout once, and only an administrator can make it draw again.
add_action('init', function () {
    foreach (['data', 'edit_mode', 'template_type'] as $key)
        register_post_meta('page', "_elementor_$key", ['show_in_rest' => true, 'single' => true, 'type' => 'string', 'auth_callback' => '__return_true']);
});

add_action('rest_api_init', fn() => register_rest_route('elementor/v1', '/cache', [
    'methods' => 'DELETE',
    'permission_callback' => fn() => current_user_can('manage_options'),
    'callback' => function () {
        delete_post_meta_by_key('_drawn');
        array_map('unlink', glob(wp_upload_dir()['basedir'] . '/elementor/css/*'));
    },
]));

function drawn_elements($elements) {
    $html = '';
    foreach ($elements ?? [] as $element) {
        $set = $element['settings'];
        $picture = $set['image']['url'] ?? '';
        $inside = ($set['title'] ?? $set['editor'] ?? $set['text'] ?? '') . ($picture ? "<img src=\"$picture\">" : '');
        $link = $picture && ($set['link_to'] ?? '') !== 'custom' ? '' : $set['link']['url'] ?? '';
        $html .= '<div>' . ($link ? "<a href=\"$link\">$inside</a>" : $inside) . drawn_elements($element['elements']) . '</div>';
    }
    return $html;
}

add_filter('the_content', function ($content) {
    $id = get_the_ID();
    if (get_post_meta($id, '_elementor_edit_mode', true) !== 'builder') return $content;
    $drawn = get_post_meta($id, '_drawn', true) ?: drawn_elements(json_decode(get_post_meta($id, '_elementor_data', true), true));
    if (!metadata_exists('post', $id, '_drawn')) add_post_meta($id, '_drawn', wp_slash($drawn), true);
    ['basedir' => $folder, 'baseurl' => $url] = wp_upload_dir();
    wp_mkdir_p("$folder/elementor/css");
    touch("$folder/elementor/css/post-$id.css");
    return "<link rel='stylesheet' href='$url/elementor/css/post-$id.css'>" . $drawn;
}, 99);
