export interface TextCodes {
  translated: 'answered_already' | 'text_not_found' | 'too_many_edits';
  englishOnly: 'breaks_document' | 'edits_overlap' | 'invalid_layout_edit' | 'text_ambiguous';
}
