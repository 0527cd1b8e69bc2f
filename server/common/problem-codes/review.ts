export interface ReviewCodes {
  translated:
    | 'agent_not_allowed'
    | 'already_decided'
    | 'breaks_markup'
    | 'changed_since_shown'
    | 'clashes_with_correction'
    | 'needs_earlier_write'
    | 'not_applied'
    | 'not_correctable'
    | 'not_read_yet'
    | 'nothing_to_undo'
    | 'passages_clash'
    | 'queue_full'
    | 'several_sites'
    | 'unknown_change'
    | 'unknown_run'
    | 'unknown_write';
  englishOnly: 'call_id_reused';
}
