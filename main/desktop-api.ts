export interface FileChoice {
  /** The dialog's title, in the user's language. */
  title?: string;
  /** `sheet` offers spreadsheets, `ssh-key` opens in the user's .ssh folder, `any` filters nothing. */
  kind: 'sheet' | 'ssh-key' | 'any';
}

/** What the desktop app adds to the page. Pickers answer `null` when the user cancels. */
export interface DesktopApi {
  chooseFolder(title?: string): Promise<string | null>;
  chooseFile(choice: FileChoice): Promise<string | null>;
  /** The place on disk of a dropped file or folder; empty for one that has none. */
  pathOf(file: File): string;
  /** Shows a file in Finder or Explorer. */
  showInFolder(path: string): Promise<void>;
  startsAtLogin(): Promise<boolean>;
  /** Answers the state that the system reports afterwards. */
  setStartsAtLogin(enabled: boolean): Promise<boolean>;
}

declare global {
  interface Window {
    /** Absent in a plain browser. */
    paneldesk?: DesktopApi;
  }
}
