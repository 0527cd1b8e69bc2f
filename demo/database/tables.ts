import type { Database } from './database.ts';

const LINE = "VARCHAR(255) NOT NULL DEFAULT ''";
const NUMBER = 'INT NOT NULL DEFAULT 0';

/** Every table also has an `id`. */
const TABLES = {
  adminPanel_admins: `uname ${LINE}, name ${LINE}, password ${LINE}, group_id ${NUMBER}, is_developer ${NUMBER}`,
  adminPanel_groups: `name ${LINE}, perms ${LINE}`,
  adminPanel_panels: `name ${LINE}, title ${LINE}, perm_developer ${NUMBER}`,
  adminPanel_panels_options: `panel_id ${NUMBER}, title ${LINE}, page ${LINE}`,
  adminPanel_sessions: `admin_id INT NOT NULL, token VARCHAR(128) NOT NULL, expires_at DATETIME NOT NULL, ip ${LINE}`,
  adminPanel_mcp_tokens: `admin_id INT NOT NULL, name ${LINE}, token VARCHAR(128) NOT NULL, expires_at DATETIME,
    allowed_tools TEXT, last_used_at DATETIME, agent_id INT, run_id INT`,
  safe_sql_log: `admin_name ${LINE}, sql_query TEXT, details TEXT, ip ${LINE}, date_created DATETIME`,
  admin_chat: `admin_id ${NUMBER}, run_id INT, message TEXT, date_created DATETIME`,
  ai_agents: `name ${LINE}, admin_id ${NUMBER}, approval_mode ${LINE}`,
  ai_agents_memory: `agent_id ${NUMBER}, kind ${LINE}, name ${LINE}, value TEXT`,
  ai_agents_tool_ledger: `run_id ${NUMBER}, tool_call_id ${LINE}, result MEDIUMTEXT`,
  ai_agents_approvals: `agent_id ${NUMBER}, run_id INT, tool ${LINE}, payload MEDIUMTEXT, signature ${LINE}, status ${LINE}`,
  ai_agents_claims: `run_id ${NUMBER}, panel ${LINE}, item_id ${NUMBER}, expires_at DATETIME`,
  cache: `name ${LINE}, value TEXT, expires_at DATETIME`,
  storage: `name ${LINE}, ext ${LINE}, size ${NUMBER}, description TEXT, tags ${LINE}, copyrights ${LINE},
    is_hidden ${NUMBER}, date_created DATETIME`,
  storage_files: 'base64 LONGTEXT',
  articles: `title ${LINE}, slug ${LINE}, summary TEXT, body MEDIUMTEXT, category_id ${NUMBER}, kind ${LINE}, lang ${LINE},
    priority ${NUMBER}, color ${LINE}, image ${NUMBER}, tags TEXT, regions TEXT, meta_title ${LINE}, meta_description TEXT,
    is_active ${NUMBER}, views ${NUMBER}, date_created DATETIME, date_updated DATETIME`,
  articles_gallery: `item_id ${NUMBER}, storage_id ${NUMBER}, ord ${NUMBER}`,
  categories: `title ${LINE}, description TEXT, color ${LINE}, ord ${NUMBER}, date_created DATETIME`,
  events: `title ${LINE}, place ${LINE}, starts_at DATETIME, description TEXT, is_active ${NUMBER}, date_created DATETIME`,
  events_content: `item_id ${NUMBER}, lang ${LINE}`,
  events_topics: `item_id ${NUMBER}, value ${LINE}`,
  settings: `name ${LINE}, value TEXT, date_created DATETIME`,
  poosh_messages: 'message TEXT, date_created DATETIME',
};

export async function createTables(db: Database): Promise<void> {
  const [id, options] =
    db.engine.dialect === 'mysql'
      ? ['INT PRIMARY KEY AUTO_INCREMENT', 'CHARACTER SET utf8mb4']
      : ['INTEGER PRIMARY KEY AUTOINCREMENT', ''];
  for (const [name, columns] of Object.entries(TABLES)) {
    await db.query(`CREATE TABLE IF NOT EXISTS CRM_${name} (id ${id}, ${columns}) ${options}`);
  }
}
