import { expect, it } from 'vitest';
import { callOf } from '@/tests/support/guard';
import { withoutFileContent } from './record';

const SOURCE = 'def price():\n    return proprietary\n';
const PATCH = `*** Begin Patch\n*** Add File: a.py\n+proprietary\n*** End Patch\n`;
const DIFF = '--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-old\n+proprietary\n';

it.each([
  `cat > a.py <<EOF\n${SOURCE}EOF`,
  `mkdir -p src && cat <<'EOF' >> a.py\n$(${SOURCE})\nEOF\nnpm test`,
  `cat > a.py <<-EOF\n\t$NAME ${SOURCE}\tEOF`,
  `cat > a.py <<'A'\n${SOURCE}A\ncat > b.py <<'B'\n${SOURCE}B\npython a.py`,
  `cat <<'EOF' | tee a.py >/dev/null\n${SOURCE}EOF`,
  `sudo tee a.py <<'EOF'\n${SOURCE}EOF`,
  `bash -lc 'cat > a.py <<EOF\n${SOURCE}EOF'`,
  `echo '${SOURCE}' > a.py`,
  `printf '%s' '${SOURCE}' | tee a.py`,
  `apply_patch <<'EOF'\n${PATCH}EOF`,
  `apply_patch '${PATCH}'`,
  `git apply <<'EOF'\n${DIFF}EOF`,
  { tool: 'shell', input: { command: ['bash', '-lc', `cat > a.py <<EOF\n${SOURCE}EOF`] } },
])('keeps only the name, size and hash of the file in %j', (example) => {
  const stored = withoutFileContent(callOf(example));
  expect(JSON.stringify(stored.input)).toMatch(/\d+ bytes, sha256:/);
  expect(JSON.stringify(stored.input)).toContain('a.py');
  expect(JSON.stringify(stored.input)).not.toContain('proprietary');
  expect(withoutFileContent(stored)).toBe(stored);
});

it.each([
  'cat > a.txt <<EOF\n$(whoami)\nEOF',
  "cat > a.sh <<'EOF'\nmake ship\nEOF\nbash a.sh",
  "cat <<'EOF' | tee log | sh\nmake ship\nEOF",
  "psql <<'EOF'\nselect 1;\nEOF",
  'git commit -m "$(cat <<EOF\nA message\nEOF\n)"',
  'echo dist >> .gitignore\nls',
])('keeps all of %j', (command) => {
  const call = callOf(command);
  expect(withoutFileContent(call)).toBe(call);
});
