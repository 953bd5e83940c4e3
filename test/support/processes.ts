import { spawnSync } from "node:child_process"

/** A zombie has ended, though nobody may be there to collect it. */
export const isRunning = (pid: number | string) =>
  /^\s*[^\sZ]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)]).stdout.toString())
