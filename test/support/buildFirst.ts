import { execFileSync } from "node:child_process"

/** Tests of the built commands must never see a stale bundle. */
export default () => void execFileSync(process.execPath, ["scripts/bundle.mjs"], { stdio: "inherit" })
