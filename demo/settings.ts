/** What WIZZO's pages leave open or call a site setting. Read at each request, so a test may change it while the site runs. */
export interface Settings {
  /** Whether a tool result's text holds the bare data or the whole `{ok, data}` envelope. */
  resultText: 'data' | 'envelope';
  /** As on cgi-fcgi hosting, which leaves only `?key=` and `?token=`. */
  dropsAuthorization: boolean;
  /** When off, tokens without an agent get 403. */
  mcpProduct: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  resultText: 'data',
  dropsAuthorization: false,
  mcpProduct: true,
};
