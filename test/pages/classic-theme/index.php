<!doctype html>
<html <?php language_attributes(); ?>>
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><?php wp_head(); ?></head>
<body <?php body_class(); ?>>
<div class="site">
  <main>
    <?php while (have_posts()) : the_post(); ?>
      <article <?php post_class(); ?>>
        <h1 class="entry-title"><?php the_title(); ?></h1>
        <?php if (has_post_thumbnail()) : ?><div class="post-thumbnail"><?php the_post_thumbnail(); ?></div><?php endif; ?>
        <div class="entry-content"><?php the_content(); ?></div>
      </article>
    <?php endwhile; ?>
  </main>
  <aside class="sidebar"><p><?php bloginfo('name'); ?></p></aside>
</div>
<?php wp_footer(); ?>
</body>
</html>
