// Refreshes the copy of verify.mjs in verify.html.
import { readFileSync, writeFileSync } from 'node:fs';

const page = new URL('verify.html', import.meta.url);
const verifier = readFileSync(new URL('verify.mjs', import.meta.url), 'utf8');
const html = readFileSync(page, 'utf8').replace(
  /^\/\/ BEGIN verify\.mjs\n[^]*^\/\/ END verify\.mjs$/m,
  () => `// BEGIN verify.mjs\n${verifier}// END verify.mjs`);
writeFileSync(page, html);
