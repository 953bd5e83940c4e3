import { join } from "node:path"
import * as Effect from "effect/Effect"
import { block } from "../../schemas/view.js"
import { Files } from "../../services/Files.js"
import { command } from "./Command.js"
import type { CommandTree } from "./completionScript.js"
import { Arg } from "./Param.js"

/** Every new shell asks for its script, and making one loads every command, so the build saves them beside the bundle. */
const saved = (name: string) =>
  Effect.flatMap(Files, (files) =>
    typeof __dirname === "string" ? files.readText(join(__dirname, "completions", name)) : Effect.succeed(undefined)
  )

/** The `completions` command of a program. */
export const completions = <E, R>(program: CommandTree<E, R>) =>
  command({
    summary: "Print a completion script for a shell",
    example: `${program.name} completions bash`,
    params: { shell: Arg.choice("shell", "The shell", ["bash", "zsh", "fish"]) },
    run: ({ shell }) =>
      Effect.gen(function* () {
        const script = yield* saved(`${program.name}.${shell}`)
        if (script !== undefined) return { shell, script }
        const { completionScript } = yield* Effect.promise(() => import("./completionScript.js"))
        return { shell, script: yield* completionScript(program, shell) }
      }),
    text: ({ script }) => block(script)
  })
