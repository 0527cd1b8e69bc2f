export interface MirrorCodes {
  translated: 'mirror_not_whole' | 'mirror_rebuilding';
  englishOnly: never;
}
