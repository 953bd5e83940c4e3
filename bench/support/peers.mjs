import { spawnSync } from "node:child_process"
import { delimiter, join } from "node:path"
import { skipped } from "./report.mjs"

/** A peer's executable: the one that a variable names, or the first on the PATH whose version text matches. */
export const findPeer = (label, variable, name, versionText = /./) => {
  const candidates = process.env[variable]
    ? [process.env[variable]]
    : process.env.PATH.split(delimiter).map((folder) => join(folder, name))
  for (const path of candidates) {
    const version = spawnSync(path, ["--version"], { encoding: "utf8" }).stdout?.trim() ?? ""
    if (!versionText.test(version)) continue
    console.log(`Peer: ${label} (${version.split("\n")[0]})`)
    return path
  }
  skipped(label, `it is not installed; put ${name} on the PATH or set ${variable}`)
  return undefined
}

export const findOriginalCli = () =>
  findPeer("the original CLI", "WORKGATE_TEST_ORIGINAL_CLI", "chaotic", /^chaotic, version/)
