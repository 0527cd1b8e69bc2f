<?php
// Answers as The Events Calendar 6.17 was seen to: lists hide past events, and its own routes reset what a save leaves out.
const CALENDAR_TYPES = ['events' => 'tribe_events', 'venues' => 'tribe_venue', 'organizers' => 'tribe_organizer'];
const CALENDAR_RESETS = [
    'events' => ['timezone' => 'Asia/Jerusalem', 'all_day' => false, 'cost' => '', 'website' => '', 'organizer' => [], 'featured' => false,
        'sticky' => false, 'show_map' => false, 'hide_from_listings' => false],
    'venues' => ['stateprovince' => '', 'show_map' => true],
    'organizers' => [],
];

add_action('init', fn() => array_map(fn($type) => register_post_type($type, ['label' => $type, 'public' => true, 'rewrite' => false, 'show_in_rest' => true]), CALENDAR_TYPES));

add_action('pre_get_posts', function ($query) {
    if ($query->get('post_type') !== 'tribe_events' || str_contains($query->get('s'), '_EventStartDate')) return;
    $query->set('meta_query', [['key' => '_end', 'value' => $query->is_single ? '0' : gmdate('Y-m-d'), 'compare' => '>=']]);
});

function calendar_row($id) {
    $post = get_post($id);
    $row = ['id' => $post->ID, 'url' => get_permalink($post), 'status' => $post->post_status, 'date' => $post->post_date, 'date_utc' => $post->post_date_gmt] + ($post->_details ?: []);
    if ($post->post_type !== 'tribe_events') return $row;
    foreach (['start_date', 'end_date'] as $name)
        if (isset($row[$name])) $row["utc_$name"] = gmdate('Y-m-d H:i:s', date_create($row[$name], timezone_open($row['timezone']))->getTimestamp());
    return ['venue' => isset($row['venue']) ? calendar_row($row['venue']) : [], 'organizer' => array_map('calendar_row', $row['organizer'] ?? []),
        'website' => esc_html($row['website'] ?? $row['url'])] + $row;
}

function calendar_save($collection, $id, $sent) {
    if ($collection === 'venues' && !is_string($sent['show_map'] ?? '')) return new WP_Error('rest_invalid_param', 'show_map is not of type string.', ['status' => 400]);
    $details = array_diff_key($sent, array_flip(['status', 'date', 'date_utc'])) + CALENDAR_RESETS[$collection] + (get_post($id)->_details ?: []);
    if ($collection === 'venues') $details['show_map'] = rest_sanitize_boolean($details['show_map']);
    wp_update_post(['ID' => $id, 'post_status' => $sent['status'] ?? 'publish', 'post_date' => $sent['date'] ?? '', 'post_date_gmt' => $sent['date_utc'] ?? '',
        'edit_date' => true, 'meta_input' => ['_details' => $details, '_end' => $details['end_date'] ?? '']]);
    return calendar_row($id);
}

add_action('rest_api_init', function () {
    foreach (CALENDAR_TYPES as $collection => $type) {
        $route = fn($path, $methods, $callback) => register_rest_route('tribe/events/v1', "/$collection$path",
            compact('methods', 'callback') + ['permission_callback' => fn() => current_user_can('edit_others_posts')]);
        $route('', 'GET', fn() => ['total_pages' => 1, $collection => array_map('calendar_row', get_posts(['post_type' => $type, 'fields' => 'ids']))]);
        $route('', 'POST', fn($sent) => calendar_save($collection, wp_insert_post(['post_type' => $type, 'post_title' => $sent['title'] ?? $sent['organizer']]), $sent->get_json_params()));
        $route('/(?P<id>\d+)', 'GET', fn($asked) => array_diff_key(calendar_row($asked['id']), ['title' => 1, 'show_map_link' => 1]));
        $route('/(?P<id>\d+)', 'POST', fn($sent) => calendar_save($collection, $sent['id'], $sent->get_json_params()));
    }
});

add_action('wp_footer', function () {
    if (!is_singular('tribe_events')) return;
    $event = calendar_row(get_the_ID());
    echo date_create($event['start_date'])->format('F j, Y @ g:i a');
    foreach ([$event['venue'], ...$event['organizer']] as $linked) foreach (['city', 'phone', 'email'] as $name) echo $linked[$name] ?? '';
});
