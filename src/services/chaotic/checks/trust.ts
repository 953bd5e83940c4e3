import { createHash } from "node:crypto"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { Refused } from "../../../schemas/chaotic/errors.js"
import { block } from "../../../schemas/view.js"
import { Files } from "../../Files.js"
import { Input } from "../../Input.js"
import { note } from "../../Output.js"
import { chaoticHome } from "../settings/folder.js"

// A ritual's command comes from the tracker, where others can change it. So each chaotic home keeps its own list of
// the exact commands that it will run, outside the store's folder, which a sandboxed agent is allowed to write to.

export interface Check {
  readonly name: string
  readonly run?: string | null
  readonly container?: string | null
}

const textOf = ({ run, container = null }: Check) => JSON.stringify({ run, container })

const pathOf = (check: Check) =>
  Effect.map(chaoticHome, (home) => join(home, "trusted", createHash("sha256").update(textOf(check)).digest("hex")))

export const isTrusted = Effect.fnUntraced(function* (check: Check) {
  return (yield* (yield* Files).stat(yield* pathOf(check))) !== undefined
})

export const trust = Effect.fnUntraced(function* (check: Check) {
  yield* (yield* Files).writePrivate(yield* pathOf(check), `${textOf(check)}\n`)
})

export const whereItRuns = ({ container }: Check) =>
  container ? `in a container of ${container} that can change this checkout` : "on this machine, as you"

/** Goes on only if the command is trusted here, or a person who is shown it says yes. `--yes` is not an answer. */
export const requireTrust = Effect.fnUntraced(function* (check: Check) {
  if (yield* isTrusted(check)) return
  const input = yield* Input
  const shown = `${check.name} runs this command ${whereItRuns(check)}:\n  ${check.run}`
  if (input.canAsk) {
    yield* note(block(shown))
    if (/^y(es)?$/i.test((yield* input.ask("Trust it? [y/N] ")).trim())) return yield* trust(check)
  }
  return yield* new Refused({
    code: "untrusted_command",
    message: `Nothing was run, because the command is not trusted here yet. ${shown}`,
    hint: `If it is safe, run: chaotic ritual trust ${check.name}`
  })
})
