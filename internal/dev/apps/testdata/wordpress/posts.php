<?php
// Prints "status: content (terms)" for each post whose title is like the argument.
// Whatever parts two lines, a break or a new paragraph, becomes a space.
$db = new mysqli('localhost', 'root', '', 'wordpress');
$posts = $db->execute_query(
    "SELECT post_status, post_content, GROUP_CONCAT(name ORDER BY name SEPARATOR ', ') FROM wp_posts
     JOIN wp_term_relationships ON object_id = ID JOIN wp_term_taxonomy USING (term_taxonomy_id) JOIN wp_terms USING (term_id)
     WHERE post_type = 'post' AND post_title LIKE ? GROUP BY ID",
    [$argv[1]],
);
foreach ($posts->fetch_all() as [$status, $content, $terms]) {
    $content = trim(preg_replace('~(<!--.*?-->|</?p>|<br>|\s)+~', ' ', $content));
    echo "$status: $content ($terms)\n";
}
