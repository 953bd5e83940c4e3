import * as Effect from "effect/Effect"
import { UsageError } from "../../schemas/usage.js"
import { type Command, type Group, load, type Node, type Params } from "./Command.js"
import type { ParamSpec } from "./Param.js"
import { didYouMean } from "./suggest.js"

/** A command line, sorted into the command that it names and the words given for each of its params. */
export interface SortedArgv<E, R> {
  /** The names typed to reach `node`, starting with the program's. */
  readonly path: ReadonlyArray<string>
  readonly node: Node<E, R>
  /** What runs: the node itself, or a group's fallback. */
  readonly command: Command<E, R> | undefined
  readonly words: ReadonlyMap<ParamSpec, ReadonlyArray<string>>
  /** The first thing wrong. Sorting goes on past it, so that a later `--json` or `--help` still counts. */
  readonly error: UsageError | undefined
}

export interface Grammar<E, R> {
  readonly name: string
  readonly root: Group<E, R>
  readonly globals: Params
  readonly repeatedFlag: "last wins" | "refused"
}

export const specsOf = (params: Params) => Object.values(params).map((param) => param.spec)

const childOf = <E, R>(parent: Group<E, R>, word: string) => {
  const name = parent.aliases && Object.hasOwn(parent.aliases, word) ? (parent.aliases[word] ?? word) : word
  return Object.hasOwn(parent.children, name) ? parent.children[name] : undefined
}

/** `--limit=5` and `-n5` hold a value; so, for now, does the rest of a run of short flags such as `-ya`. */
const splitFlag = (word: string): readonly [name: string, attached: string | undefined] => {
  if (!word.startsWith("--")) return [word.slice(0, 2), word.length > 2 ? word.slice(2).replace(/^=/, "") : undefined]
  const equals = word.indexOf("=")
  return equals === -1 ? [word, undefined] : [word.slice(0, equals), word.slice(equals + 1)]
}

export const sortArgv = Effect.fnUntraced(function* <E, R>(grammar: Grammar<E, R>, argv: ReadonlyArray<string>) {
  const globals = specsOf(grammar.globals)
  const pending = argv.toReversed()
  const path = [grammar.name]
  const words = new Map<ParamSpec, Array<string>>()
  const positionals: Array<string> = []
  let node: Node<E, R> = grammar.root
  let error: UsageError | undefined
  let flagsHaveEnded = false
  let isLost = false

  const seeHelp = () => `See: ${path.join(" ")} --help`
  const refuse = (message: string, ...hints: ReadonlyArray<string | undefined>) => {
    error ??= new UsageError({ message, hint: [...hints, seeHelp()].filter(Boolean).join(" ") })
  }
  const commandAt = (at: Node<E, R>) =>
    at._tag === "Command" ? Effect.succeed(at) : at.fallback ? load(at.fallback) : Effect.succeed(undefined)

  const takeFlag = (word: string, own: ReadonlyArray<ParamSpec>) => {
    const [name, attached] = splitFlag(word)
    const flags = [...own, ...globals].filter((spec) => spec.isFlag)
    const spec = flags.find((flag) => flag.names.includes(name))
    // `-title x` is a slip for `--title x`, not `-t itle`.
    const isLongFlagWithOneDash = attached !== undefined && flags.some((flag) => flag.names.includes(`-${word}`))
    if (spec === undefined || isLongFlagWithOneDash) {
      const typed = word.startsWith("--") ? name : word
      const known = flags.flatMap((flag) => (flag.hidden ? [] : flag.names))
      const takesText = own.some((param) => !param.isFlag)
      return refuse(
        `Unknown flag ${typed.length > 60 ? `${typed.slice(0, 60)}…` : typed}.`,
        didYouMean(typed, known),
        takesText ? "Text that starts with a dash goes after --." : undefined
      )
    }
    const earlier = words.get(spec) ?? []
    if (spec.kind === "boolean") {
      if (attached !== undefined && word.startsWith("--")) refuse(`${name} takes no value.`)
      else if (attached !== undefined) pending.push(`-${attached}`)
      return void words.set(spec, [name])
    }
    const value = attached ?? pending.pop()
    if (value === undefined) return refuse(`${name} needs a value.`)
    if (earlier.length > 0 && !spec.repeated && grammar.repeatedFlag === "refused") refuse(`${name} was given twice.`)
    earlier.push(value)
    words.set(spec, earlier)
  }

  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    if (word === "--" && !flagsHaveEnded) {
      flagsHaveEnded = true
    } else if (word.startsWith("-") && word !== "-" && !flagsHaveEnded) {
      const isGlobal = globals.some((spec) => spec.names.includes(splitFlag(word)[0]))
      const command = node._tag === "Group" && isGlobal ? undefined : yield* commandAt(node)
      takeFlag(word, specsOf(command?.params ?? {}))
    } else if (node._tag === "Command" || isLost) {
      positionals.push(word)
      flagsHaveEnded ||= node._tag === "Command" && specsOf(node.params).some((spec) => spec.endsFlags)
    } else {
      const child: Group<E, R>["children"][string] | undefined = childOf(node, word)
      if (child) {
        node = yield* load<Node<E, R>>(child)
        path.push(word)
      } else if (word === "help" || (word === "version" && path.length === 1)) {
        pending.unshift(`--${word}`)
      } else {
        isLost = true
        const names = [...Object.keys(node.children), ...Object.keys(node.aliases ?? {})]
        refuse(`Unknown command "${word}" for ${path.join(" ")}.`, didYouMean(word, names))
      }
    }
  }

  const command = isLost ? undefined : yield* commandAt(node)
  const own = specsOf(command?.params ?? {})
  for (const spec of own.filter((param) => !param.isFlag)) {
    words.set(spec, positionals.splice(0, spec.repeated ? positionals.length : 1))
  }
  if (positionals.length > 0) refuse(`Unexpected argument "${positionals[0]}".`, "Put quotes around text with spaces.")
  for (const spec of words.keys()) {
    if (!own.includes(spec) && !globals.includes(spec)) refuse(`${spec.name} is not a flag of ${path.join(" ")}.`)
  }
  return { path, node, command, words, error } satisfies SortedArgv<E, R> as SortedArgv<E, R>
})
