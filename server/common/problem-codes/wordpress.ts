export interface WordPressCodes {
  translated:
    | 'already_trashed'
    | 'application_passwords_off'
    | 'authorisation_expired'
    | 'authorization_dropped'
    | 'basic_auth_plugin'
    | 'date_required'
    | 'dated_ahead'
    | 'exists_already'
    | 'file_changed'
    | 'in_trash'
    | 'invalid_date'
    | 'invalid_id'
    | 'login_refused'
    | 'no_preview'
    | 'not_application_password'
    | 'not_permitted'
    | 'not_wordpress'
    | 'part_of_theme'
    | 'password_at_risk'
    | 'site_refused_request'
    | 'unreadable_answer'
    | 'widget_closed'
    | 'wordpress_com';
  englishOnly: 'use_media_tools';
}
