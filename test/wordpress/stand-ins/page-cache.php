<?php
// Keeps each page as visitors first got it, until its post is saved.
add_action('template_redirect', function () {
    if (!is_singular() || $_GET) return;
    $id = get_queried_object_id();
    if ($page = get_option("kept_page_$id")) exit($page);
    ob_start(function ($page) use ($id) {
        update_option("kept_page_$id", $page, false);
        return $page;
    });
});
add_action('save_post', fn($id) => delete_option("kept_page_$id"));
