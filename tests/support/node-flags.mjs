/**
 * V8 optimises much of the embedded Postgres within its first seconds, which costs more than a test ever wins
 * back. This keeps the optimiser for the few functions that run hottest.
 */
export const SHORT_RUN_FLAGS = ['--wasm-tiering-budget=1000000000'];
