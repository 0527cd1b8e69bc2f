<?php
// What shops and calendars register for their own records, and so for every post.
add_action('init', function () {
    foreach (['wc-on-hold', 'tribe-ea-draft', 'acf-disabled', 'in-progress'] as $status) register_post_status($status, ['public' => false]);
    foreach (['_acf_changed', '_EventCost'] as $key) register_meta('post', $key, ['show_in_rest' => true, 'single' => true]);
});
