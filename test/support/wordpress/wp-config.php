<?php
// One copy of WordPress's code serves every test site; the environment says which site this is.
$site = json_decode(getenv('TEST_SITE'));
define('DB_NAME', $site->database->name);
define('DB_USER', $site->database->user);
define('DB_PASSWORD', $site->database->password);
define('DB_HOST', "{$site->database->host}:{$site->database->port}");
define('DB_CHARSET', 'utf8mb4');
define('DB_COLLATE', '');
// Following the Host header keeps links and files behind a proxy that stands in front.
$_SERVER['HTTP_HOST'] ??= '127.0.0.1';
define('WP_HOME', "http://{$_SERVER['HTTP_HOST']}{$site->path}");
define('WP_SITEURL', WP_HOME);
define('WP_CONTENT_DIR', $site->content);
define('WP_ENVIRONMENT_TYPE', getenv('TEST_ENVIRONMENT') ?: 'local'); // Application passwords need this or HTTPS.
define('WP_DEFAULT_THEME', $site->theme);
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
