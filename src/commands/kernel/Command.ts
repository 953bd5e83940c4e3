import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { KernelError } from "../../schemas/usage.js"
import type { View } from "../../schemas/view.js"
import type { Files } from "../../services/Files.js"
import type { Host } from "../../services/Host.js"
import type { Input } from "../../services/Input.js"
import { Output } from "../../services/Output.js"
import type { Signals } from "../../services/Signals.js"
import type { Stdio } from "../../services/Stdio.js"
import type { Subprocess } from "../../services/Subprocess.js"
import type { Param, ParamSpec } from "./Param.js"

/** What an entry point, or a test, gives the front door. */
export type Platform = Host | Files | Stdio | Signals | Subprocess

/** What every command may use, besides its program's own services. */
export type KernelServices = Platform | Input | Output | Scope.Scope

export type Params = Readonly<Record<string, { readonly spec: ParamSpec; readonly decode: Param<unknown>["decode"] }>>

export type Values<P extends Params> = { readonly [K in keyof P]: Effect.Effect.Success<ReturnType<P[K]["decode"]>> }

interface Described<P extends Params> {
  /** One line that starts with a verb. */
  readonly summary: string
  /** A real invocation, which a test parses. */
  readonly example: string
  readonly params?: P
}

export interface Command<E, R> {
  readonly _tag: "Command"
  readonly summary: string
  readonly example: string
  readonly params: Params
  /** Whether stdout carries a stream, so that failures after parsing belong on stderr even under `--json`. */
  readonly streams: boolean
  /** Whether a stop signal is the normal way for it to end, with exit 0. */
  readonly endsOnSignal: (values: Values<Params>) => boolean
  /** Succeeds with the exit code. */
  readonly run: (values: Values<Params>) => Effect.Effect<number, E | KernelError, R | KernelServices>
}

export interface Group<E, R> {
  readonly _tag: "Group"
  readonly summary: string
  /** A function loads its child on first use, so that a command builds only what it needs. */
  readonly children: Readonly<Record<string, Node<E, R> | (() => Promise<Node<E, R>>)>>
  /** Other names for children. */
  readonly aliases?: Readonly<Record<string, string>>
  /** Runs when no child is named. Without it, that is a usage error. */
  readonly fallback?: Command<E, R> | (() => Promise<Command<E, R>>)
}

export type Node<E, R> = Command<E, R> | Group<E, R>

/** A command with one result, which is printed as JSON under `--json` and through `text` otherwise. */
export const command = <A, E, R, P extends Params = Record<never, never>>(
  definition: Described<P> & {
    readonly run: (values: Values<P>) => Effect.Effect<A, E, R>
    readonly text: (result: A, values: Values<P>) => View
    /** The result itself by default. */
    readonly json?: (result: A, values: Values<P>) => unknown
    /** Something that the caller must not miss: it follows the text, or goes to stderr under `--json`. */
    readonly remark?: (result: A, values: Values<P>) => View
    /** 0 by default. */
    readonly exitCode?: (result: A) => number
  }
): Command<E, R> => ({
  ...streamingCommand({
    ...definition,
    run: Effect.fnUntraced(function* (values: Values<P>) {
      const result = yield* definition.run(values)
      const output = yield* Output
      const remark = definition.remark?.(result, values)
      if (output.isJson) {
        yield* output.json(definition.json ? definition.json(result, values) : result)
        yield* output.note(remark)
      } else {
        yield* output.print([definition.text(result, values), remark])
      }
      return definition.exitCode?.(result) ?? 0
    })
  }),
  streams: false
})

/** A command that writes to `Output` itself, and succeeds with its exit code. */
export const streamingCommand = <E, R, P extends Params = Record<never, never>>(
  definition: Described<P> & {
    readonly run: (values: Values<P>) => Effect.Effect<number, E | KernelError, R | KernelServices>
    readonly endsOnSignal?: boolean | ((values: Values<P>) => boolean)
    /** False for a command that keeps the one-JSON-value contract when it fails. */
    readonly streams?: boolean
  }
): Command<E, R> => ({
  _tag: "Command",
  summary: definition.summary,
  example: definition.example,
  params: definition.params ?? {},
  streams: definition.streams ?? true,
  // The front door decodes the values with these same params.
  endsOnSignal: (values) =>
    typeof definition.endsOnSignal === "function"
      ? definition.endsOnSignal(values as Values<P>)
      : definition.endsOnSignal === true,
  run: (values) => definition.run(values as Values<P>)
})

export const group = <E, R>(definition: Omit<Group<E, R>, "_tag">): Group<E, R> => ({ _tag: "Group", ...definition })

export const load = <N extends object>(child: N | (() => Promise<N>)): Effect.Effect<N> =>
  typeof child === "function" ? Effect.promise(child) : Effect.succeed(child)

/** Every child of a group, loaded, under its own name. */
export const loadChildren = <E, R>(parent: Group<E, R>) =>
  Effect.forEach(Object.entries(parent.children), ([name, child]) =>
    Effect.map(load<Node<E, R>>(child), (node) => ({
      name,
      node,
      aliases: Object.entries(parent.aliases ?? {}).flatMap(([alias, target]) => (target === name ? [alias] : []))
    }))
  )
