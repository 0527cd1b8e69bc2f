export interface TextCodes {
  translated: 'text_not_found' | 'too_many_edits' | 'too_repetitive';
  englishOnly: 'edits_overlap' | 'text_ambiguous';
}
