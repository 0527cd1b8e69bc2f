export interface WizzoCodes {
  translated:
    | 'file_not_shown'
    | 'form_changed'
    | 'incomplete_site_file'
    | 'invalid_value'
    | 'no_exact_reads'
    | 'panel_forbidden'
    | 'partly_saved'
    | 'record_not_located'
    | 'refused_by_site'
    | 'schema_not_cached'
    | 'site_broke_off'
    | 'site_tool_not_allowed'
    | 'unknown_admin'
    | 'wizzo_guess_failed';
  englishOnly: 'invalid_page';
}
