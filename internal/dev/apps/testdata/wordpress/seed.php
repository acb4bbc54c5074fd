<?php
// Creates the database, the account "admin" and a few posts.
(new mysqli('localhost', 'root'))->query('CREATE DATABASE wordpress');

// Replaces the function that would send mail.
function wp_new_blog_notification() {}

define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = parse_url(getenv('WP_URL'), PHP_URL_HOST);
require __DIR__ . '/wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

// The installer would ask the server, which is not up yet, whether it rewrites URLs.
add_filter('pre_http_request', fn() => new WP_Error('offline'));
$admin = wp_install('Kitchen notes', 'admin', 'admin@example.test', false, '', getenv('WP_PASSWORD'))['user_id'];

// Avatars come from other hosts.
update_option('show_avatars', 0);

wp_create_category('Recipes');
$paragraph = fn($text) => "<!-- wp:paragraph -->\n<p>$text</p>\n<!-- /wp:paragraph -->";
$posts = [
    'Flatbread' => ['Bake for ten minutes.', 'Knead the dough.'],
    'Winter menu' => ['Soup and stew.'],
    'Winter opening hours' => ['Closed on Mondays.'],
];
foreach ($posts as $title => $texts) {
    $content = implode("\n\n", array_map($paragraph, $texts));
    wp_insert_post(['post_title' => $title, 'post_content' => $content, 'post_status' => 'publish', 'post_author' => $admin]);
}
