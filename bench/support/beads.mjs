import { findPeer } from "./peers.mjs"
import { run, scratchFolder } from "./processes.mjs"

export const findBeads = () => findPeer("beads", "WORKGATE_TEST_BEADS", "bd", /^bd version/)

export const newBeadsProject = (bd) => {
  const place = { cwd: scratchFolder(), env: { BD_DISABLE_METRICS: "1", DO_NOT_TRACK: "1" } }
  run({ ...place, argv: [bd, "init", "--prefix", "bd", "--non-interactive", "--skip-agents", "--skip-hooks"] })
  return place
}
