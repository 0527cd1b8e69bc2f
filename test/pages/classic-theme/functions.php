<?php
add_theme_support('post-thumbnails');
add_theme_support('title-tag');
set_post_thumbnail_size(600, 200, true);
add_action('wp_enqueue_scripts', fn() => wp_enqueue_style('harbour', get_stylesheet_uri()));
