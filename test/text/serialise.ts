/** As PHP's `serialize` writes texts, whole numbers and arrays of them. */
export function serialise(data: any): string {
  if (typeof data === 'string') return `s:${Buffer.byteLength(data)}:"${data}";`;
  if (typeof data === 'number') return `i:${data};`;
  const entries = Object.entries(data).map(
    ([key, value]) => serialise(Array.isArray(data) ? Number(key) : key) + serialise(value),
  );
  return `a:${entries.length}:{${entries.join('')}}`;
}
