/**
 * What a field, or a part of a document, holds.
 * - `prose`: words that a reader sees.
 * - `identifier`: a value that a program reads, such as a slug, a class, a colour, a date or a position.
 * - `choice`: one of a fixed set.
 * - `address`: a link, or a telephone or e-mail address.
 * - `file`, `record`: the ids of files or of records.
 * - `document`: HTML, JSON or PHP-serialised data, whose parts have roles of their own.
 *
 * What has no role is never replaced in, and makes "where is it used" incomplete.
 */
export type Role = 'prose' | 'identifier' | 'choice' | 'address' | 'money' | 'file' | 'record' | 'document';
