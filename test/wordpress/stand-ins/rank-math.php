<?php
// Answers as Rank Math 1.0 was seen to: it saves for posts and terms, and gives a post's texts only as visitors see them.
function shown_seo($type, $id) {
    $own = fn($key) => get_metadata($type, $id, "rank_math_$key", true);
    $title = $type === 'post' ? get_the_title($id) : get_term($id)->name;
    return [
        'title' => strtr($own('title') ?: '%title% %sep% %sitename%', ['%title%' => $title, '%sep%' => '-', '%sitename%' => get_bloginfo()]),
        'description' => $own('description'),
        'focus_keyword' => $own('focus_keyword'),
    ];
}

add_action('init', function () {
    foreach (array_map('get_role', ['administrator', 'editor']) as $role)
        $role->has_cap('rank_math_onpage_general') || $role->add_cap('rank_math_onpage_general');
});

add_action('rest_api_init', fn() => register_rest_route('rankmath/v1', '/updateMeta', [
    'methods' => 'POST',
    'permission_callback' => fn() => current_user_can('rank_math_onpage_general'),
    'callback' => function ($asked) {
        foreach ($asked['meta'] as $key => $value) update_metadata($asked['objectType'], $asked['objectID'], $key, wp_slash($value));
        return ['slug' => true, 'schemas' => []];
    },
]));

add_action('wp_abilities_api_init', fn() => wp_register_ability('rank-math/get-post-seo-meta', [
    'category' => 'site',
    'label' => 'SEO texts',
    'description' => 'The SEO texts of a post.',
    'input_schema' => ['type' => 'object', 'properties' => ['post_id' => ['type' => 'integer']]],
    'permission_callback' => fn() => current_user_can('rank_math_onpage_general'),
    'execute_callback' => fn($input) => shown_seo('post', (int) $input['post_id']),
    'meta' => ['show_in_rest' => true, 'annotations' => ['readonly' => true]],
]));

$shown_here = fn($key) => is_singular() || is_category() ? shown_seo(is_singular() ? 'post' : 'term', get_queried_object_id())[$key] : '';
add_filter('pre_get_document_title', fn() => $shown_here('title'));
add_action('wp_head', fn() => printf('<meta name="description" content="%s">', esc_attr($shown_here('description'))));
