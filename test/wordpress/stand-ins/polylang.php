<?php
// Answers as the free Polylang 3.8 was seen to: a post takes `lang` only when it is made, and shows it only in its link.
const LANGUAGES = ['en' => 'en_US', 'he' => 'he_IL'];
function with_language($link, $slug) { return $slug === 'he' ? add_query_arg('lang', $slug, $link) : $link; }

add_action('rest_insert_post', fn($post, $sent) => add_post_meta($post->ID, '_language', $sent['lang'] ?? 'en', true), 10, 2);
add_filter('post_link', fn($link, $post) => with_language($link, $post->_language), 10, 2);
add_filter('term_link', fn($link) => with_language($link, $_GET['lang'] ?? 'en'));
add_filter('language_attributes', fn() => sprintf('lang="%s"', get_post_meta(get_queried_object_id(), '_language', true)));

add_action('rest_api_init', function () {
    $route = fn($path, $methods, $needs, $callback) => register_rest_route('pll/v1', $path,
        compact('methods', 'callback') + ['permission_callback' => fn() => current_user_can($needs)]);
    $route('/languages', 'GET', 'read', fn() => array_map(fn($slug, $locale) => compact('slug', 'locale') + ['name' => $locale,
        'w3c' => strtr($locale, '_', '-'), 'is_default' => $slug === 'en', 'search_url' => with_language(home_url('/'), $slug)], array_keys(LANGUAGES), LANGUAGES));
    $route('/settings', 'GET, POST', 'manage_options', function ($sent) {
        if (isset($sent['nav_menus'])) update_option('language_menus', array_map(fn($theme) => array_map('array_filter', $theme), $sent['nav_menus']));
        return ['post_types' => [], 'taxonomies' => [], 'nav_menus' => get_option('language_menus', [])];
    });
});
