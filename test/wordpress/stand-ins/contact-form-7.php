<?php
// Answers as Contact Form 7 6.1 was seen to: it stores only with context "save", and empties what a mail or the messages leave out.
const EMPTY_MAIL = ['active' => false, 'subject' => '', 'sender' => '', 'recipient' => '', 'body' => '', 'additional_headers' => '', 'use_html' => false];

function form_saved($id, $sent) {
    $forms = get_option('forms', []);
    $form = $forms[$id] ?? ['id' => $id, 'properties' => ['messages' => ['mail_sent_ok' => 'Sent.', 'spam' => 'Not sent.']]];
    $form['title'] = $sent['title'] ?? $form['title'];
    if (isset($sent['form'])) $form['properties']['form'] = ['content' => $sent['form']];
    if (isset($sent['messages'])) $form['properties']['messages'] = $sent['messages'];
    foreach (['mail', 'mail_2'] as $mail) if (isset($sent[$mail])) $form['properties'][$mail] = $sent[$mail] + EMPTY_MAIL;
    if ($sent['context'] === 'save') update_option('forms', [$id => $form] + $forms);
    return $form;
}

add_action('rest_api_init', function () {
    $route = fn($path, $methods, $callback) => register_rest_route('contact-form-7/v1', "/contact-forms$path",
        compact('methods', 'callback') + ['permission_callback' => fn() => current_user_can('publish_pages')]);
    $route('', 'GET', fn() => array_values(wp_list_sort(array_map(fn($form) => wp_array_slice_assoc($form, ['id', 'title']), get_option('forms', [])), 'id')));
    $route('', 'POST', fn($sent) => form_saved(count(get_option('forms', [])) + 1, $sent));
    $route('/(?P<id>\d+)', 'GET', fn($asked) => get_option('forms')[$asked['id']] ?? new WP_Error('wpcf7_not_found', 'Not found.', ['status' => 404]));
    $route('/(?P<id>\d+)', 'POST', fn($sent) => form_saved((int) $sent['id'], $sent));
});

add_shortcode('contact-form-7', fn($settings) =>
    preg_replace('/\[submit (".*")]/', '<input type="submit" value=$1>', get_option('forms')[$settings['id']]['properties']['form']['content']));
