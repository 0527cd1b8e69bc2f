<?php
// Answers as WooCommerce 10.9 was seen to: prices and stock only behind wc/v3, and variations that borrow from their product.
const SHOP_DEFAULTS = ['type' => 'simple', 'sku' => '', 'regular_price' => '', 'sale_price' => '', 'date_on_sale_from_gmt' => null,
    'date_on_sale_to_gmt' => null, 'manage_stock' => false, 'stock_quantity' => null, 'stock_status' => 'instock', 'backorders' => 'no', 'attributes' => [],
    'weight' => '', 'dimensions' => ['length' => '', 'width' => '', 'height' => ''], 'tax_class' => '', 'shipping_class' => '', 'image' => null,
    'global_unique_id' => '', 'low_stock_amount' => null, 'menu_order' => 0, 'downloadable' => false, 'download_limit' => -1, 'meta_data' => []];

add_action('init', function () {
    $type = register_post_type('product', ['label' => 'Products', 'public' => true, 'rewrite' => false, 'show_in_rest' => true, 'capability_type' => 'product', 'map_meta_cap' => true]);
    register_post_type('product_variation');
    register_taxonomy('product_cat', 'product', ['label' => 'Categories', 'show_in_rest' => true, 'hierarchical' => true]);
    $admin = get_role('administrator');
    foreach ((array) $type->cap as $capability) $admin->has_cap($capability) || $admin->add_cap($capability);
});

function shop_data($id) { return (get_post_meta($id, '_shop', true) ?: []) + SHOP_DEFAULTS; }
function shop_variations($id) { return get_posts(['post_type' => 'product_variation', 'post_parent' => $id, 'fields' => 'ids']); }

add_action('wp_trash_post', fn($id) => array_map('wp_trash_post', get_children(['post_parent' => $id, 'post_type' => 'product_variation', 'fields' => 'ids'])));

function shop_row($id, $as_stored = true) {
    $post = get_post($id);
    if (!in_array($post?->post_type, ['product', 'product_variation'])) return new WP_Error('woocommerce_rest_product_invalid_id', 'Invalid ID.', ['status' => 404]);
    $row = ['id' => $post->ID, 'name' => $post->post_title, 'status' => $post->post_status, 'parent_id' => $post->post_parent,
        'permalink' => get_permalink($post->post_parent ?: $post), 'date_modified_gmt' => mysql_to_rfc3339($post->post_modified_gmt),
        'description' => $as_stored ? $post->post_content : wpautop($post->post_content), 'variations' => shop_variations($post->ID),
        'meta_data' => [['key' => '_wp_trash_meta_status', 'value' => $post->_wp_trash_meta_status], ...shop_data($id)['meta_data']],
        'shipping_class_id' => crc32(shop_data($id)['shipping_class']),
        'categories' => array_map(fn($id) => compact('id'), wp_get_post_terms($post->ID, 'product_cat', ['fields' => 'ids']))] + shop_data($post->ID);
    foreach (['date_on_sale_from', 'date_on_sale_to'] as $name)
        $row[$name] = $row["{$name}_gmt"] ? get_date_from_gmt($row["{$name}_gmt"], 'Y-m-d\TH:i:s') : null;
    if ($post->post_parent) $row['sku'] = $row['sku'] ?: shop_data($post->post_parent)['sku'];
    return $row;
}

// By its own route, a variation shows its product's values in place of those that it lacks; for editing, only some.
function shop_variation($asked) {
    $row = shop_row($asked['id']);
    if (is_wp_error($row)) return $row;
    $product = shop_data($row['parent_id']);
    $isShown = $asked['context'] !== 'edit';
    foreach (['weight', 'shipping_class', ...($isShown ? ['image'] : [])] as $name) $row[$name] = $row[$name] ?: $product[$name];
    if ($isShown && $row['tax_class'] === 'parent') $row['tax_class'] = $product['tax_class'];
    return ['shipping_class_id' => crc32($row['shipping_class'])] + $row;
}

function shop_save($id, $sent) {
    $sent = array_filter($sent, fn($value) => $value !== null);
    if (!empty($sent['sku']) && shop_find(['sku' => $sent['sku']], ['product', 'product_variation'])->posts)
        return new WP_Error('product_invalid_sku', 'Invalid or duplicated SKU.', ['status' => 400]);
    if (!is_string($sent['regular_price'] ?? '')) return new WP_Error('rest_invalid_param', 'Not a string.', ['status' => 400]);
    if (isset($sent['images'])) $sent['image'] = $sent['images'][0];
    if (isset($sent['image']) && !get_post($sent['image']['id'])) return new WP_Error('woocommerce_variation_invalid_image_id', 'Invalid image ID.', ['status' => 400]);
    $data = array_intersect_key($sent, SHOP_DEFAULTS) + shop_data($id);
    foreach (['date_on_sale_from', 'date_on_sale_to'] as $name) if (($sent[$name] ?? null) === '') $data["{$name}_gmt"] = null;
    if ($data['type'] === 'variable') $data['regular_price'] = '';
    if ($data['sale_price'] >= $data['regular_price']) $data['sale_price'] = '';
    if ($data['manage_stock']) $data['stock_status'] = $data['stock_quantity'] > 0 ? 'instock' : 'outofstock';
    else $data['stock_quantity'] = null;
    update_post_meta($id, '_shop', $data);
    update_post_meta($id, '_sku', $data['sku']);
    wp_update_post(array_filter(['ID' => $id, 'post_content' => $sent['description'] ?? null, 'post_status' => $sent['status'] ?? null]));
    if (isset($sent['categories'])) wp_set_post_terms($id, array_column($sent['categories'], 'id'), 'product_cat');
    return shop_row($id);
}

function shop_find($asked, $type) {
    return new WP_Query(['post_type' => $type, 'post_status' => ($asked['status'] ?? '') ?: 'any', 'post_parent' => $asked['product'] ?? '', 'fields' => 'ids', 'post__in' => wp_parse_id_list($asked['include'] ?? ''),
        'meta_query' => isset($asked['sku']) ? [['key' => '_sku', 'value' => $asked['sku']]] : [], 'offset' => $asked['offset'] ?? 0,
        'posts_per_page' => $asked['per_page'] ?? 10, 'orderby' => ($asked['orderby'] ?? '') === 'modified' ? 'modified' : 'ID', 'order' => $asked['order'] ?? 'desc']);
}

add_action('rest_api_init', function () {
    $route = fn($path, $methods, $callback) => register_rest_route('wc/v3', $path,
        compact('methods', 'callback') + ['permission_callback' => fn() => current_user_can('read_private_products')]);
    $list = fn($type) => function ($asked) use ($type) {
        $found = shop_find($asked->get_params(), $type);
        return new WP_REST_Response(array_map(fn($id) => shop_row($id, false), $found->posts), 200, ['X-WP-Total' => $found->found_posts]);
    };
    $make = fn($sent, $post, $data = []) => shop_save(wp_insert_post($post + ['post_status' => 'publish']), $data + $sent->get_json_params());
    $update = fn($sent) => shop_save($sent['id'], $sent->get_json_params());
    $batch = fn($sent) => ['update' => array_map(function ($item) {
        $saved = shop_save($item['id'], $item);
        return is_wp_error($saved) ? ['id' => $item['id'], 'error' => rest_convert_error_to_response($saved)->data] : $saved;
    }, $sent['update'])];
    $variations = '/products/(?P<product>\d+)/variations';

    $route('/settings/general/woocommerce_price_num_decimals', 'GET', fn() => ['value' => get_option('shop_decimals', '2')]);
    $route('/products', 'GET', $list('product'));
    $route('/products', 'POST', fn($sent) => $make($sent, ['post_type' => 'product', 'post_title' => $sent['name']]));
    $route('/products/batch', 'POST', $batch);
    $route('/products/(?P<id>\d+)', 'GET', fn($asked) => shop_row($asked['id']));
    $route('/products/(?P<id>\d+)', 'POST', $update);
    $route('/variations', 'GET', $list('product_variation'));
    $route($variations, 'GET', $list('product_variation'));
    $route($variations, 'POST', fn($sent) => $make($sent, ['post_type' => 'product_variation', 'post_title' => 'Variation', 'post_parent' => $sent['product']], ['type' => 'variation']));
    $route("$variations/batch", 'POST', $batch);
    $route('/products/shipping_classes', 'POST', fn($sent) => ['slug' => $sent['name']]);
    $route("$variations/(?P<id>\d+)", 'GET', 'shop_variation');
    $route("$variations/(?P<id>\d+)", 'POST', $update);
    $route("$variations/(?P<id>\d+)", 'DELETE', fn($asked) => ['id' => wp_delete_post($asked['id'], true)->ID]);
    $route('/orders', 'POST', fn($sent) => array_map(fn($line) => shop_save($line['product_id'],
        ['stock_quantity' => shop_data($line['product_id'])['stock_quantity'] - $line['quantity']]), $sent['line_items']));
});

add_action('wp_footer', function () {
    if (!is_singular('product')) return;
    $data = shop_data(get_the_ID());
    $offers = $data['type'] === 'variable' ? array_map('shop_data', shop_variations(get_the_ID())) : [$data];
    $prices = array_map(fn($offer) => sprintf('%.2f', $offer['sale_price'] ?: $offer['regular_price']), $offers);
    $stock = $data['stock_status'] === 'instock' ? 'InStock' : 'OutOfStock';
    if ($prices) printf('"offers":{"lowPrice":"%s","highPrice":"%s","%s","seller"}', min($prices), max($prices), $stock);
    echo "$data[sku] $data[stock_quantity] in stock";
});
