export interface ToolsCodes {
  translated: 'ability_closed' | 'invalid_input' | 'no_exact_reading' | 'too_slow';
  englishOnly:
    | 'no_copy'
    | 'no_such_tool'
    | 'read_in_part'
    | 'result_gone'
    | 'too_many_calls'
    | 'too_many_matches'
    | 'tool_name_taken'
    | 'write_undone';
}
