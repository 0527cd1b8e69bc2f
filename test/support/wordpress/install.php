<?php
define('WP_INSTALLING', true);
require $argv[1] . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

$password = wp_generate_password(24);
$ids = ['admin' => wp_install('Test site', 'admin', 'admin@example.invalid', false, '', $password)['user_id']];
foreach (['author', 'editor'] as $role) {
    $ids[$role] = wp_insert_user([
        'user_login' => $role,
        'user_pass' => $password,
        'user_email' => "$role@example.invalid",
        'role' => $role,
    ]);
}
update_option('default_pingback_flag', 0);
update_option('timezone_string', 'Asia/Jerusalem');
// On a block theme, WordPress would otherwise rearrange the widgets at the first request.
update_option('sidebars_widgets', ['wp_inactive_widgets' => [], 'footer' => [], 'array_version' => 3]);
update_option('widget_block', ['_multiwidget' => 1]);

$users = [];
foreach ($ids as $name => $id) {
    [$secret] = WP_Application_Passwords::create_new_application_password($id, ['name' => 'tests']);
    $users[$name] = ['id' => $id, 'user' => $name, 'password' => $secret, 'loginPassword' => $password];
}

$dump = '';
foreach ($wpdb->get_col('SHOW TABLES') as $table) {
    $dump .= $wpdb->get_var("SHOW CREATE TABLE $table", 1) . ";\n";
    foreach ($wpdb->get_results("SELECT * FROM $table", ARRAY_N) as $row) {
        $values = array_map(fn($value) => "'" . mysqli_real_escape_string($wpdb->dbh, $value) . "'", $row);
        $dump .= "INSERT INTO $table VALUES (" . implode(',', $values) . ");\n";
    }
}
file_put_contents($argv[2], json_encode(['users' => $users, 'dump' => $dump, 'version' => $wp_version, 'theme' => get_stylesheet()]));
