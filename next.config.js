/** @type {import('next').NextConfig} */
export default {
  output: 'standalone',
  poweredByHeader: false,
  // Or `next dev` writes an AGENTS.md into the checkout.
  agentRules: false,
  experimental: {
    agentUpgrade: false,
    // Each route is loaded by its first call, which keeps the start quick and an idle server small.
    preloadEntriesOnStart: false,
    // The package ships no maps, so a build need not make them.
    turbopackSourceMaps: process.env.NODE_ENV === 'development',
  },
  serverExternalPackages: ['@electric-sql/pglite'],
  images: { unoptimized: true },
  // `npm test` checks types, so a first start need not.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: import.meta.dirname },
  outputFileTracingRoot: import.meta.dirname,
  outputFileTracingExcludes: {
    '*': [
      'node_modules/sharp/**',
      'node_modules/@img/**',
      'node_modules/typescript/**',
      'node_modules/@electric-sql/**',
    ],
  },
};
