import type { AgentsCodes } from '../../../server/common/problem-codes/agents.ts';

export const agents: Record<AgentsCodes['translated'], string> = {
  agent_exists: 'כבר יש סוכן בשם „{{name}}”. בחרו שם אחר, או בטלו את הגישה של הסוכן הקיים.',
  unknown_agent: 'הסוכן הזה כבר לא קיים. בחרו סוכן מהרשימה.',
};
