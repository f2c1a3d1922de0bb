import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** The serious and critical faults of an axe result, each with the first element that has it. */
const seriousFaults = ({ violations }) =>
  violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);

export async function faultsOn(page) {
  // The console has no frames, so axe need not open a second page to gather their results.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  return seriousFaults(await axe.analyze());
}

export async function expectAccessible(page) {
  expect(await faultsOn(page)).toEqual([]);
}

/** At 390 px, where nothing may scroll sideways, and then at 1440 px. */
export async function expectAccessibleAtBothWidths(page) {
  for (const width of [390, 1440]) {
    await page.setViewportSize({ width, height: 900 });
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
}
