import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { DraftSteps } from './draft-steps';

test('each step is shown as text, and a failed one says that the draft stands', () => {
  const steps = [
    { role: 'draft', model: 'small', text: 'Use <b>rotate</b>.' },
    { role: 'critique', model: 'picky', error: 'it answered HTTP 500' },
  ];
  const draft = { drafter: 'small', steps, fell_back: true };
  const page = renderToStaticMarkup(createElement(DraftSteps, { draft }));
  expect(page).toContain('This is the first draft');
  expect(page).toMatch(
    /Draft by small.*Use &lt;b&gt;rotate.*Criticism by picky failed: it answered HTTP 500/,
  );
});
