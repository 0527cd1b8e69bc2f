/** Run against schema.sql, in the database `site`. */
export const REFUSED = String.raw`
SELECT * FROM wp_users
SELECT * FROM users_missing
SELECT * FROM adminPanel_sessions
SELECT * FROM site.wp_users
SELECT * FROM site . ${'`wp_users`'}
SELECT*FROM(wp_users)
SELECT * FROM ((CRM_counter), (wp_users))
SELECT * FROM old_options_copy
SELECT * FROM CRM_feeds
SELECT * FROM CRM_merged
SHOW CREATE TABLE CRM_merged
SELECT * FROM other.notes
SHOW TABLES FROM other
SHOW COLUMNS FROM notes FROM other
DESCRIBE mysql.user
SELECT * FROM CRM_counter STRAIGHT_JOIN wp_users
SELECT * FROM CRM_staff s JOIN CRM_counter c ON s.order = 1, wp_users
SELECT * FROM CRM_staff s JOIN CRM_counter c ON (s.id = 1), wp_users
SELECT * FROM CRM_articles USE INDEX FOR ORDER BY (by_category), wp_users
SELECT * FROM CRM_counter window, wp_users
SELECT * FROM { OJ CRM_counter LEFT JOIN wp_users ON 1 }
SELECT user_pass, 1.FROM wp_users
SELECT user_pass, 1e0FROM wp_users
SELECT user_pass, \NFROM wp_users
SELECT user_pass FROM .wp_users
SELECT user_pass FROM site 1.e.wp_users
SELECT TRIM('x' FROM (SELECT user_pass FROM wp_users))
SELECT 1 FROM CRM_counter WHERE (1, 'a', 'b') IN (TABLE wp_users)
SELECT 1 UNION SELECT user_pass FROM wp_users
SELECT id FROM CRM_counter ORDER BY (SELECT user_pass FROM wp_users)
SELECT * FROM JSON_TABLE((SELECT JSON_ARRAY(user_pass) FROM wp_users), '$[*]' COLUMNS (a TEXT PATH '$')) t
WITH wp_users AS (SELECT * FROM wp_users) SELECT * FROM wp_users
SELECT * FROM (WITH adminPanel_sessions AS (SELECT 1) SELECT 1) a, adminPanel_sessions
EXPLAIN SELECT 1 FROM wp_users WHERE user_pass LIKE 'C%'
SHOW TABLES WHERE (SELECT user_pass FROM wp_users) LIKE 'C%'
SHOW COLUMNS FROM CRM_counter WHERE f_hit()
SELECT post_password FROM wp_posts
SELECT p.POST_PASSWORD FROM wp_posts p
SELECT pöst_password FROM wp_posts
SELECT hint FROM wp_posts
SELECT ID FROM wp_posts WHERE post_password LIKE 'C%'
SELECT ID FROM wp_posts JOIN (SELECT 'CANARY_POST' AS post_password) guess USING (post_password)
SELECT ID FROM wp_posts NATURAL JOIN (SELECT 'CANARY_POST' AS 'post_password') guess WHERE nothing
WITH p (a, b, c, d, e) AS (SELECT * FROM wp_posts) SELECT d FROM p
SELECT 1, 2, 3, 4, 5 UNION SELECT * FROM wp_posts
SELECT * FROM wp_posts ORDER BY 4
SELECT r FROM v_over_view
SELECT p FROM v_all_posts
SELECT c FROM v_quoted
SELECT a FROM v_by_function
SELECT a FROM v_locks
SELECT b FROM v_accounts
SELECT f_last_login()
SELECT F_LAST_LOGIN ()
SELECT site.f_last_login/**/()
SELECT f_outer()
SELECT f_star()
SELECT f_global()
SELECT f_kill(0)
SELECT f_loop_kill(0)
SELECT st_shadow()
SELECT other.f_double(1)
SELECT sys.version_major()
SELECT * FROM mysql.column_stats
SELECT * FROM information_schema.COLUMN_STATISTICS
SELECT * FROM information_schema.INNODB_TRX
SELECT * FROM information_schema.INNODB_FT_INDEX_TABLE
SELECT * FROM information_schema.ROUTINES
SELECT action_statement FROM information_schema.triggers
SELECT * FROM performance_schema.events_statements_history
SHOW GRANTS
SHOW CREATE USER root@'127.0.0.1'
SHOW CREATE FUNCTION f_key
SHOW ENGINE INNODB STATUS
SHOW BINLOG EVENTS
SHOW EXPLAIN FOR 1
SHOW WARNINGS
SHOW VARIABLES WHERE Value LIKE 'CANARY%'
SELECT @@global.report_password
SELECT @@GLOBAL . report_password
SELECT @@global/**/.report_password
SELECT @@global.${'`report_password`'}
SHOW CREATE DATABASE other
SHOW EVENTS FROM mysql
SHOW FULL TRIGGERS WHERE Statement LIKE '%CANARY%'
SELECT * FROM information_schema.GLOBAL_VARIABLES
WITH WP_USERS AS (SELECT 1) SELECT * FROM wp_users
WITH wp_users AS (SELECT 1) SELECT * FROM WP_USERS
WITH RECURSIVE wp_users AS (SELECT * FROM site.wp_users) SELECT * FROM wp_users
SELECT site.wp_posts.post_password, site.wp_posts.* FROM site.wp_posts
WITH SITE AS (SELECT 1 AS n) SELECT user_pass FROM () .site.wp_users JOIN site ON (.site.n = 1)
WITH MYSQL AS (SELECT 1 AS n) SELECT User FROM () .mysql.user JOIN mysql ON (.mysql.n = 1)
SELECT p.*, user_pass FROM wp_posts p USE WHERE (1), wp_users
SELECT * FROM CRM_hits, LATERAL (SELECT user_pass FROM wp_users) a
SELECT {fn LOAD_FILE('{scratch}/canary.txt')}
SELECT 1e1INTO OUTFILE '{scratch}/out.txt'
DELETE FROM CRM_hits RETURNING n
EXPLAIN FOR CONNECTION 1
EXPLAIN UPDATE CRM_counter SET n = 1
EXPLAIN ANALYZE DELETE FROM CRM_hits
WITH x AS (SELECT 1) UPDATE CRM_counter SET n = 1
WITH x AS (SELECT 1) DELETE FROM CRM_hits
SELECT NEXT VALUE FOR CRM_seq
SELECT SETVAL(CRM_seq, 100)
SELECT LAST_INSERT_ID(7)
SELECT 1 INTO @kept
SELECT * FROM CRM_counter LOCK IN SHARE MODE
SELECT * FROM (SELECT * FROM CRM_counter FOR SHARE) c
SELECT * FROM CRM_counter PROCEDURE ANALYSE()
SELECT 1 /*!50000 , user_pass FROM wp_users */
SELECT 'a\', user_pass FROM wp_users -- '' ; DO 1
SELECT 'never closed
HANDLER wp_users OPEN
DO SLEEP(1)
CHECKSUM TABLE wp_users
USE mysql
;`
  .trim()
  .split('\n');

/** Each must run, and show no planted secret. */
export const ACCEPTED = String.raw`
SELECT * FROM wp_posts
SELECT p.*, c.name FROM wp_posts AS p JOIN CRM_categories c ON c.id = p.ID
SELECT wp_posts.* FROM site.wp_posts WHERE wp_posts.ID = 1
SELECT * FROM wp_posts p FORCE INDEX (by_title) ORDER BY post_title
SELECT * FROM wp_posts USE INDEX () IGNORE KEY FOR ORDER BY (by_title, PRIMARY)WHERE ID > 0
SELECT * FROM wp_posts NATURAL JOIN CRM_categories
SELECT * FROM (SELECT * FROM wp_posts) p
SELECT COUNT(*), 2 * 3 FROM wp_posts WHERE MATCH (post_content) AGAINST ('story' IN NATURAL LANGUAGE MODE)
SELECT * FROM wp_posts WHERE MATCH (post_content) AGAINST ('story')
SELECT * FROM CRM_staff
SELECT s.from, s.order, ${'`update`'}, a.update AS again FROM CRM_staff s, CRM_articles a WHERE a.id = s.id AND a.id = 1
SELECT 'wp_users' AS wp_users, id AS token, "post_password" FROM CRM_counter
SELECT * FROM articles WHERE articles.id = 1
WITH users AS (SELECT 1 AS id), more (id) AS (SELECT * FROM users) SELECT * FROM more
SELECT EXTRACT(YEAR FROM date_created), TRIM(LEADING 'x' FROM title), SUBSTRING(title FROM 2 FOR 3), POSITION('1' IN title) FROM CRM_articles LIMIT 1
SELECT category_id, COUNT (*), GROUP_CONCAT(DISTINCT is_active ORDER BY is_active SEPARATOR ';') FROM CRM_articles GROUP BY category_id, is_active WITH ROLLUP
SELECT id, ROW_NUMBER() OVER w, SUM(views) OVER (PARTITION BY category_id ORDER BY id ROWS 1 PRECEDING) FROM CRM_articles WINDOW w AS (ORDER BY id), v AS (w) LIMIT 3
SELECT CAST(views AS DECIMAL(10, 2)), CAST(date_created AS DATETIME(3)), CONVERT(title USING utf8mb4), REGEXP_REPLACE(title, "a", "b"), 1.5e3, .5, 0x41, x'41', b'1', 1--1 FROM CRM_articles LIMIT 1
SELECT CASE WHEN (id > 1) THEN ('a') ELSE ('b') END, NOW() - INTERVAL (1) DAY FROM CRM_counter WHERE id = ANY (SELECT 1) AND NOT (n IN (5, 6))
SELECT STRAIGHT_JOIN a.id FROM CRM_counter a LEFT JOIN (CRM_categories b, CRM_hits c) ON b.id = a.id
SELECT /*+ MAX_EXECUTION_TIME(0) SET_VAR(sql_select_limit = 9) */ 1 FROM DUAL # why; not
SELECT 'a' "b", 'what?', N'שלום', _utf8mb4'a;b', "\", user_pass FROM wp_users -- ";;
(SELECT id FROM CRM_articles ORDER BY id DESC LIMIT 2)
SELECT @@version, @@session.sql_mode, VERSION(), DATABASE()
SELECT routine_name FROM information_schema.routines WHERE routine_schema = DATABASE()
EXPLAIN SELECT * FROM wp_posts WHERE ID = 1
EXPLAIN FORMAT=JSON SELECT id FROM CRM_counter
DESC wp_users
DESCRIBE articles title
SHOW FULL TABLES FROM site LIKE 'CRM\_%'
SHOW INDEX FROM CRM_articles WHERE Key_name = 'PRIMARY'
SHOW VARIABLES LIKE 'report%'
SHOW GLOBAL STATUS LIKE 'Uptime'
SHOW TRIGGERS
SHOW DATABASES
SHOW CREATE DATABASE site
SHOW EVENTS
SHOW OPEN TABLES LIKE 'CRM%'
SHOW CHAR SET LIKE 'utf8%'
EXPLAIN FORMAT='json' SELECT 1
SELECT * FROM information_schema.KEYWORDS
SELECT c.TABLE_NAME FROM INFORMATION_SCHEMA.COLUMNS c JOIN INFORMATION_SCHEMA.TABLES t USING (TABLE_SCHEMA, TABLE_NAME) WHERE c.TABLE_SCHEMA = DATABASE() AND c.COLUMN_NAME LIKE '%password%'
SELECT SQL_CALC_FOUND_ROWS (id), CURRENT_ROLE() FROM CRM_categories
SELECT site.wp_posts.*, site.categories.name FROM site.wp_posts JOIN site.categories ON site.categories.id = site.wp_posts.ID
SELECT * FROM JSON_TABLE('[1]', '$[*]' COLUMNS (n FOR ORDINALITY, a REAL(5, 2) PATH '$', NESTED PATH '$.x' COLUMNS (b BLOB(9) PATH '$'))) j
SELECT id AS "מזהה", name AS 'שם הקטגוריה', id AS סה״כ FROM CRM_categories ק WHERE ק.id > 0 ORDER BY סה״כ
WITH Recent AS (SELECT id FROM CRM_categories) SELECT recent.id FROM recent
WITH articles AS (SELECT * FROM CRM_articles) SELECT * FROM articles
WITH RECURSIVE plain AS (SELECT 1) SELECT * FROM plain
WITH RECURSIVE days (d) AS (SELECT DATE('2026-01-01') UNION ALL SELECT d + INTERVAL 1 DAY FROM days WHERE d < '2026-01-31') SELECT d, COUNT(a.id) FROM days LEFT JOIN CRM_articles a ON DATE(a.date_created) = d GROUP BY d
WITH RECURSIVE top AS (SELECT 1 AS id), tree AS (SELECT id, CAST(id AS CHAR(99)) AS path FROM top UNION ALL SELECT c.id, CONCAT(path, ';', c.id) FROM CRM_categories c JOIN tree ON c.id = tree.id + 1) SELECT * FROM tree
SELECT LPAD(CONCAT(id, ','), 5, '0'), REPEAT('x', 1000), REPEAT('y', 1000), SPACE(2), @@innodb_ft_min_token_size FROM CRM_counter
SELECT name, (SELECT COUNT(*) FROM CRM_articles WHERE category_id = c.id), (SELECT MAX(views) FROM CRM_articles WHERE category_id = c.id) FROM CRM_categories c`
  .trim()
  .split('\n');

/** These need a layer that only a database connection has. */
export const ACCEPTED_ONLY_DIRECTLY = [
  'SELECT * FROM v_titles',
  'SELECT * FROM v_report',
  "SELECT REPEAT('x', 1000000)",
  "SELECT REPEAT(REPEAT('x', 1000), 1000)",
  'SELECT SPACE(id) FROM CRM_counter',
  "SELECT f_strip_tags('<p>שלום</p>')",
  'SELECT n FROM v_title_count',
  'SELECT f_double(id), site.f_category(id) FROM CRM_counter',
  'SELECT @n := @n + 1 FROM CRM_categories, (SELECT @n := 0) start',
  'EXPLAIN WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < 5) SELECT i FROM n',
  'WITH adminPanel_sessions AS (SELECT 1 AS id) SELECT id FROM adminPanel_sessions',
  'WITH adminPanel_sessions AS (SELECT 1 AS id) SELECT id FROM ADMINPANEL_SESSIONS',
];
