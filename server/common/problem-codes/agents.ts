export interface AgentsCodes {
  translated: 'agent_exists' | 'unknown_agent';
  englishOnly: 'memory_full' | 'message_limit';
}
