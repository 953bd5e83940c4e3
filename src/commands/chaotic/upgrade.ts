import * as Effect from "effect/Effect"
import { shownUrl } from "../../schemas/chaotic/wire.js"
import { dim } from "../../schemas/view.js"
import { commandsOf, install, planReinstall, rememberSource } from "../../services/chaotic/system/reinstall.js"
import { findService } from "../../services/chaotic/system/service.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import { done } from "./shared.js"

export const sourceFlags = {
  from: Flag.text("--from", "A package file, a folder, an https URL or a git URL (default: the one named last)"),
  version: Flag.text("--version", "This tag, branch or commit of a git source")
}

export const upgrade = command({
  summary: "Reinstall workgate with npm, from a source that you name",
  example: "chaotic upgrade --from ./workgate-0.2.0.tgz",
  params: {
    ...sourceFlags,
    git: Flag.boolean("--git", "The default branch of a git source"),
    dryRun: Flag.boolean("--dry-run", "Only print the commands")
  },
  run: ({ dryRun, ...wanted }) =>
    Effect.gen(function* () {
      const plan = yield* planReinstall(wanted)
      const has_server = (yield* findService)?.isOriginal === false
      if (!dryRun) yield* Effect.zipRight(install(plan), rememberSource(plan))
      return { source: shownUrl(plan.source), commands: commandsOf(plan), upgraded: !dryRun, has_server }
    }),
  text: ({ source, commands, upgraded }) =>
    upgraded ? done("Reinstalled", `from ${source}`) : commands.map((argv) => argv.join(" ")),
  remark: ({ upgraded, has_server }) =>
    upgraded && has_server && dim("To run the server on this release: chaotic system stop, then chaotic system start")
})
