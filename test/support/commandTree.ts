import * as Effect from "effect/Effect"
import { chaotic } from "../../src/commands/chaotic/program.js"
import { sortArgv } from "../../src/commands/kernel/argv.js"
import { loadChildren } from "../../src/commands/kernel/Command.js"
import { commonFlags } from "../../src/commands/kernel/Program.js"

export const globalFlags = { ...commonFlags, ...chaotic.globals }

const commandsUnder = async (group, path: ReadonlyArray<string>) => {
  const children = await Effect.runPromise(loadChildren(group))
  const found = children.map(({ name, node }) =>
    node._tag === "Group" ? commandsUnder(node, [...path, name]) : { name: [...path, name].join(" "), command: node }
  )
  return (await Promise.all(found)).flat()
}

/** Every command of `chaotic`, under its own name. */
export const everyCommand = await commandsUnder(chaotic.root, [])

/** Sorts a command line as the front door does, and runs nothing. */
export const sorted = (argv: ReadonlyArray<string>) =>
  Effect.runPromise(sortArgv({ ...chaotic, globals: globalFlags }, argv))

/** Splits a line on the spaces outside quotes. */
export const wordsOf = (line: string) =>
  [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(([, double, single, bare]) => double ?? single ?? bare)
