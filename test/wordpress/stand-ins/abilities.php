<?php
// Abilities of each kind, on WordPress's own Abilities API.
add_action('wp_abilities_api_init', function () {
    $ability = fn($name, $label, $annotations, $input, $run) => wp_register_ability("notices/$name", [
        'label' => $label, 'description' => "$label, at the foot of every page.", 'category' => 'site', 'input_schema' => $input,
        'execute_callback' => $run, 'permission_callback' => fn() => current_user_can('manage_options'),
        'meta' => ['show_in_rest' => true, 'annotations' => $annotations],
    ]);
    $text = ['type' => 'object', 'properties' => ['text' => ['type' => 'string', 'maxLength' => 40]], 'required' => ['text']];
    $words = ['type' => 'object', 'properties' => ['words' => ['type' => 'array', 'items' => ['type' => 'string']]]];
    $ability('read', 'Read the notice', ['readonly' => true], [], fn() => get_option('notice', ''));
    $ability('count', 'Count words', ['readonly' => true], $words, fn($input) => ['count' => count($input['words'] ?? [])]);
    $ability('show', 'Show a notice', [], $text, fn($input) => update_option('notice', $input['text']));
    $ability('clear', 'Clear the notice', ['destructive' => true, 'idempotent' => true], [], fn() => delete_option('notice'));
    $ability('execute-ability', 'Run any ability', [], [], '__return_true');
    $ability('update-option', 'Change any setting', [], [], '__return_true');
    $ability('list-customers', 'List those who saw the notice', ['readonly' => true], [], fn() => ['Zelda']);
});

add_action('wp_footer', fn() => print get_option('notice'));
