export interface PlanningCodes {
  translated:
    | 'delete_not_allowed'
    | 'file_not_found'
    | 'file_not_uploaded'
    | 'no_form'
    | 'no_table'
    | 'not_editable'
    | 'nothing_to_save'
    | 'record_being_deleted'
    | 'record_gone'
    | 'record_not_found'
    | 'record_now_in_use'
    | 'record_queue_full'
    | 'stale'
    | 'unknown_field'
    | 'unknown_id'
    | 'unknown_panel'
    | 'validation_failed'
    | 'would_shrink';
  englishOnly: 'unknown_action' | 'unknown_column' | 'unknown_option' | 'unknown_status';
}
