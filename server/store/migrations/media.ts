export const mediaTables = '';
