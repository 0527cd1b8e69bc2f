<?php
// Answers as Secure Custom Fields 6.8 was seen to: pictures read as objects and written as ids, required fields demanded
// of every write, and groups of single pages left out of the collection's schema.
function acf_schema($field) {
    $parts = fn() => array_combine(array_column($field['sub_fields'], 'name'), array_map('acf_schema', $field['sub_fields']));
    return ['required' => !empty($field['required'])] + match ($field['type']) {
        'text' => ['type' => ['string', 'null']],
        'image' => ['type' => ['integer', 'null']],
        'gallery' => ['type' => ['array', 'null'], 'items' => ['type' => 'number']],
        'relationship' => ['type' => ['integer', 'array', 'null'], 'items' => ['type' => 'integer'], 'minItems' => 1],
        'repeater' => ['type' => ['array', 'null'], 'items' => ['type' => 'object', 'properties' => $parts()]],
    };
}

function acf_shown($field, $value) {
    if ($field['type'] === 'image') return $value ? ['id' => (int) $value, 'url' => wp_get_attachment_url($value)] : false;
    if ($field['type'] !== 'repeater' || !$value) return $value ?: ($field['type'] === 'text' ? '' : null);
    $names = array_column($field['sub_fields'], 'name');
    return array_map(fn($row) => array_combine($names, array_map(fn($part) => acf_shown($part, $row[$part['name']] ?? null), $field['sub_fields'])), $value);
}

function acf_fields_of($page) {
    $applies = fn($group) => $group['show_in_rest'] && in_array($page, array_column(array_merge(...$group['location']), 'value'));
    return array_column(array_merge(...array_column(array_filter(get_option('acf_groups', []), $applies), 'fields')), null, 'name');
}

add_action('rest_api_init', function () {
    preg_match('~^/wp/v2/pages/(\d+)~', $_GET['rest_route'] ?? '', $asked);
    register_rest_field('type', 'scf_field_groups', ['get_callback' => fn() => []]);
    register_rest_field('page', 'acf', [
        'schema' => ['type' => 'object', 'properties' => array_map('acf_schema', acf_fields_of($asked[1] ?? 0))],
        'get_callback' => function ($page) {
            $values = [];
            foreach (acf_fields_of($page['id']) as $name => $field)
                $values += [$name => acf_shown($field, get_post_meta($page['id'], $name, true)), "{$name}_source" => ['label' => $field['label'], 'type' => $field['type']]];
            return $values;
        },
        'update_callback' => function ($values, $page) {
            foreach (array_intersect_key($values, acf_fields_of($page->ID)) as $name => $value) update_post_meta($page->ID, $name, $value);
        },
    ]);
});

add_action('wp_abilities_api_init', function () {
    $ability = fn($name, $readonly, $run) => wp_register_ability("scf/$name", ['label' => $name, 'description' => $name, 'category' => 'site',
        'input_schema' => ['type' => 'object'], 'execute_callback' => $run, 'permission_callback' => fn() => current_user_can('manage_options'),
        'meta' => ['show_in_rest' => true, 'annotations' => compact('readonly')]]);
    $ability('list-field-groups', true, fn() => get_option('acf_groups', []));
    $ability('import-field-group', false, fn($group) => [update_option('acf_groups', [...get_option('acf_groups', []), $group + ['active' => true, 'show_in_rest' => false]])]);
});

add_action('wp_footer', function () {
    foreach (acf_fields_of(get_queried_object_id()) as $name => $field) {
        $value = acf_shown($field, get_post_meta(get_queried_object_id(), $name, true));
        if ($field['type'] === 'text' || $field['type'] === 'image') echo $value['url'] ?? $value;
    }
});
