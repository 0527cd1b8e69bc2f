export interface ClientsCodes {
  translated:
    | 'app_not_installed'
    | 'client_config_blocked'
    | 'client_config_encoding'
    | 'client_config_invalid'
    | 'client_config_too_large'
    | 'client_entry_broken'
    | 'client_not_installed'
    | 'disk_low'
    | 'folder_shared'
    | 'internal'
    | 'key_in_file'
    | 'uncertain_writes';
  englishOnly: 'not_running';
}
