/** What WIZZO's pages leave open or call a site setting. Read at each request, so a test may change it while the site runs. */
export interface Settings {
  /** Whether a tool result's text holds the bare data or the whole `{ok, data}` envelope. */
  resultText: 'data' | 'envelope';
  /** As on cgi-fcgi hosting, which leaves only `?key=` and `?token=`. */
  dropsAuthorization: boolean;
  /** When off, tokens without an agent get 403. */
  mcpProduct: boolean;
  /** When off, the `seo_*` tools are gone. */
  hostedSeo: boolean;
  /** How long the first `tools/list` after a start takes. */
  coldToolsListMs: number;
}

export const DEFAULT_SETTINGS: Settings = {
  resultText: 'data',
  dropsAuthorization: false,
  mcpProduct: true,
  hostedSeo: true,
  coldToolsListMs: 0,
};
