import { defineConfig } from "vitest/config"

// Many tests run real processes, sockets and a browser, so CI tries a failed one once more. The report marks each retry.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, retry: process.env.CI ? 1 : 0 }

export default defineConfig({
  test: {
    globalSetup: ["test/support/buildFirst.ts"],
    projects: [
      { test: { ...shared, name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/interop/**"] } },
      { test: { ...shared, name: "interop", include: ["test/interop/**/*.test.ts"] } }
    ]
  }
})
