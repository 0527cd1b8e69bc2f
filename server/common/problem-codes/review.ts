export interface ReviewCodes {
  translated:
    | 'agent_not_allowed'
    | 'already_decided'
    | 'changed_since_shown'
    | 'needs_earlier_write'
    | 'not_applied'
    | 'not_correctable'
    | 'not_read_yet'
    | 'nothing_to_undo'
    | 'queue_full'
    | 'several_sites'
    | 'text_gone'
    | 'unknown_change'
    | 'unknown_run'
    | 'unknown_write';
  englishOnly: 'call_id_reused';
}
