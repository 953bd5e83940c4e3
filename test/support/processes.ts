import { spawnSync } from "node:child_process"
import { existsSync, readFileSync } from "node:fs"
import { vi } from "vitest"

/** One that has ended but is not yet reaped counts as gone. */
export const isRunning = (pid: number) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout.trim())

/** The process id that a shell is about to write to this file. */
export const pidIn = (path: string) =>
  vi.waitUntil(() => existsSync(path) && Number(readFileSync(path, "utf8")), { timeout: 60_000, interval: 10 })
