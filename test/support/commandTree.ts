import * as Effect from "effect/Effect"
import { expect } from "vitest"
import { chaotic } from "../../src/commands/chaotic/program.js"
import { sortArgv } from "../../src/commands/kernel/argv.js"
import { loadChildren } from "../../src/commands/kernel/Command.js"
import { commonFlags } from "../../src/commands/kernel/Program.js"
import { runInProcess } from "./inProcess.js"

export const globalFlags = { ...commonFlags, ...chaotic.globals }

export const commandsUnder = async (group, path: ReadonlyArray<string>) => {
  const children = await Effect.runPromise(loadChildren(group))
  const found = children.map(({ name, node }) =>
    node._tag === "Group" ? commandsUnder(node, [...path, name]) : { name: [...path, name].join(" "), command: node }
  )
  return (await Promise.all(found)).flat()
}

/** Every command of `chaotic`, under its own name. */
export const everyCommand = await commandsUnder(chaotic.root, [])

/** Sorts a command line as the front door does, and runs nothing. */
export const sorted = (argv: ReadonlyArray<string>, program = chaotic) =>
  Effect.runPromise(sortArgv({ ...program, globals: { ...commonFlags, ...program.globals } }, argv))

/** The words name that command and get through the front door, behind which nothing is run. */
export const expectToParse = async (program, command, argv: ReadonlyArray<string>, cwd: string) => {
  const { command: named, path } = await sorted(argv, program)
  expect(named.summary).toBe(command.summary)
  const parsed = 42
  const root = { _tag: "Group", children: { it: { ...named, run: () => Effect.succeed(parsed) } } }
  const line = ["it", ...argv.slice(path.length - 1)]
  expect(await Effect.runPromise(runInProcess({ ...program, root }, line, { cwd }))).toMatchObject({ code: parsed })
}

/** Splits a line on the spaces outside quotes. */
export const wordsOf = (line: string) =>
  [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(([, double, single, bare]) => double ?? single ?? bare)
