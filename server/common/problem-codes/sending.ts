export interface SendingCodes {
  translated:
    | 'cancelled'
    | 'earlier_write_changed'
    | 'file_missing'
    | 'file_now_in_use'
    | 'maybe_edited'
    | 'not_deleted'
    | 'not_the_new_record'
    | 'nothing_under_id'
    | 'outcome_unknown'
    | 'record_in_doubt'
    | 'title_not_confirmed'
    | 'unknown_tool';
  englishOnly: 'check_expired';
}
