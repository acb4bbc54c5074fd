<?php
// Every job finds the editor's panels as new, but for the welcome guide, whose pictures come from another host.
add_filter('get_user_metadata', function ($value, $user, $key) {
    return $key === 'wp_persisted_preferences' ? [['core/edit-post' => ['welcomeGuide' => false]]] : $value;
}, 10, 3);
