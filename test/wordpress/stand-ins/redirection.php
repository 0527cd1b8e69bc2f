<?php
// Answers as Redirection 5.8 was seen to: pages from 0, a list in answer to a new rule, and saves that replace the whole rule.
function rules() { return get_option('rules', []); }

function rules_listed($asked) {
    $filter = $asked['filterBy'] ?? [];
    $found = array_filter(rules(), fn($rule) => str_contains($rule['url'], $filter['url'] ?? '') && $rule['id'] == ($filter['id'] ?? $rule['id']));
    $asked['direction'] === 'asc' ? ksort($found) : krsort($found);
    $size = max(5, $asked['per_page'] ?? 25);
    return ['items' => array_slice($found, $asked['page'] * $size, $size), 'total' => count($found)];
}

function rule_saved($id, $enabled, $sent) {
    $source = ($sent['match_data']['source'] ?? []) + ['flag_case' => false, 'flag_query' => 'exact', 'flag_regex' => false];
    $rule = compact('id', 'enabled') + ['url' => rawurldecode($sent['url']), 'title' => $sent['title'] ?? '', 'regex' => $source['flag_regex'], 'match_data' => compact('source')];
    foreach (['match_type', 'action_type', 'action_code', 'action_data', 'group_id'] as $name) $rule[$name] = $sent[$name];
    update_option('rules', [$id => $rule] + rules());
    return $rule;
}

add_action('rest_api_init', function () {
    $route = fn($path, $methods, $callback) => register_rest_route('redirection/v1', $path,
        compact('methods', 'callback') + ['permission_callback' => fn() => current_user_can('manage_options')]);
    $route('/group', 'GET', fn() => ['items' => [['id' => 1, 'name' => 'Redirections', 'enabled' => true, 'module_id' => 1]]]);
    $route('/redirect', 'GET', 'rules_listed');
    $route('/redirect', 'POST', function ($sent) {
        update_option('last_rule', get_option('last_rule') + 1);
        rule_saved((int) get_option('last_rule'), $sent['enabled'] ?? true, $sent);
        return rules_listed($sent);
    });
    $route('/redirect/(?P<id>\d+)', 'POST', fn($sent) => ['item' => rule_saved((int) $sent['id'], rules()[$sent['id']]['enabled'], $sent)]);
    $route('/bulk/redirect/(?P<action>\w+)', 'POST', function ($sent) {
        [$rules, [$id]] = [rules(), $sent['items']];
        if ($sent['action'] === 'delete') unset($rules[$id]);
        else $rules[$id]['enabled'] = $sent['action'] === 'enable';
        update_option('rules', $rules);
        return rules_listed($sent);
    });
});

add_action('init', function () {
    foreach (rules() as $rule) {
        $flags = $rule['match_data']['source'];
        $asked = rawurldecode($flags['flag_query'] === 'ignore' ? strtok($_SERVER['REQUEST_URI'], '?') : $_SERVER['REQUEST_URI']);
        if ($rule['enabled'] && ($flags['flag_case'] ? 'strcasecmp' : 'strcmp')($asked, $rule['url']) === 0)
            wp_redirect($rule['action_data']['url'], $rule['action_code']) && exit;
    }
});
