import { defineConfig } from "vitest/config"

const shared = { testTimeout: 120_000, hookTimeout: 120_000 }

export default defineConfig({
  test: {
    globalSetup: ["test/support/buildFirst.ts"],
    projects: [
      { test: { ...shared, name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/interop/**"] } },
      { test: { ...shared, name: "interop", include: ["test/interop/**/*.test.ts"] } }
    ]
  }
})
