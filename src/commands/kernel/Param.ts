import * as Args from "@effect/cli/Args"
import * as CliConfig from "@effect/cli/CliConfig"
import * as Options from "@effect/cli/Options"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as HashMap from "effect/HashMap"
import * as Redacted from "effect/Redacted"
import { parseDuration } from "../../schemas/duration.js"
import { type Unanswered, UsageError } from "../../schemas/usage.js"
import { Input } from "../../services/Input.js"
import { didYouMean } from "./suggest.js"

/** All that the front door, help and completions need to know about a flag or an argument. */
export interface ParamSpec {
  /** A flag's spellings (`-n`, `--limit`), or an argument's one name. */
  readonly names: ReadonlyArray<string>
  /** The name used in messages: the first long one. */
  readonly name: string
  readonly isFlag: boolean
  readonly help: string
  readonly kind: "boolean" | "text" | "integer" | "float" | "choice"
  readonly placeholder?: string
  readonly choices?: ReadonlyArray<string>
  readonly required: boolean
  readonly repeated?: boolean
  readonly fallback?: unknown
  readonly hidden?: boolean
  /** Whether its first word ends our flags, as `--` does. */
  readonly endsFlags?: boolean
  /** Whether a person at a terminal is asked for it when it is missing, and whether their typing shows. */
  readonly prompt?: "shown" | "hidden"
}

type Decoded<A> = Effect.Effect<A, UsageError | Unanswered, Input>

const bareName = (name: string) => name.replace(/^--?/, "")

const optionsOfKind = { boolean: Options.boolean, text: Options.text, integer: Options.integer, float: Options.float }
const argsOfKind = { boolean: Args.boolean, text: Args.text, integer: Args.integer, float: Args.float }

/** The flag as `@effect/cli` defines it. */
export const toOptions = ({ name, kind, choices = [] }: ParamSpec): Options.Options<unknown> =>
  kind === "choice" ? Options.choice(bareName(name), choices) : optionsOfKind[kind](bareName(name))

/** The argument as `@effect/cli` defines it. */
export const toArgs = ({ name, kind, choices = [] }: ParamSpec): Args.Args<unknown> =>
  kind === "choice"
    ? Args.choice(
        choices.map((choice) => [choice, choice]),
        { name }
      )
    : argsOfKind[kind]({ name })

const invalid = (spec: ParamSpec, expected: string, word: string, hint?: string) =>
  new UsageError({ message: `${spec.isFlag ? spec.name : `<${spec.name}>`} takes ${expected}, not "${word}".`, hint })

/** The front door has already told values from flags, so `@effect/cli` is handed each value alone. */
const parse = <A>(spec: ParamSpec, word: string, expected: string, hint?: () => string | undefined) => {
  const parsed = spec.isFlag
    ? Options.parse(toOptions(spec), HashMap.make([spec.name, [word]]), CliConfig.defaultConfig)
    : Effect.map(Args.validate(toArgs(spec), [word], CliConfig.defaultConfig), ([, value]) => value)
  // The kind in the spec fixes the type, and only kinds that we do not offer use the file system or the terminal.
  return Effect.mapError(parsed as Effect.Effect<A, unknown>, () => invalid(spec, expected, word, hint?.()))
}

/** A flag or an argument whose words each become an `Item`, and together an `A`. */
export class Param<A, Item = unknown> {
  constructor(
    readonly spec: ParamSpec,
    private readonly item: (word: string, spec: ParamSpec) => Decoded<Item>,
    private readonly collect: (words: ReadonlyArray<string>, each: (word: string) => Decoded<Item>) => Decoded<A>
  ) {}

  decode(words: ReadonlyArray<string>): Decoded<A> {
    return this.collect(words, (word) => this.item(word, this.spec))
  }

  private single<B>(change: Partial<ParamSpec>, fallback: () => B) {
    return new Param<Item | B, Item>({ ...this.spec, ...change }, this.item, (words, each) => {
      const word = words.at(-1)
      return word === undefined ? Effect.sync(fallback) : each(word)
    })
  }

  optional() {
    return this.single({ required: false }, () => undefined)
  }

  default(fallback: Item) {
    return this.single({ required: false, fallback }, () => fallback)
  }

  /** The front door refuses a command line that lacks it. */
  required() {
    return this.single<never>({ required: true }, () => {
      throw new Error(`${this.spec.name} was not checked for`)
    })
  }

  /** Any number of times; `atLeastOnce` makes it required. */
  repeated(options?: { readonly atLeastOnce: boolean }) {
    const spec = { ...this.spec, repeated: true, required: options?.atLeastOnce === true }
    return new Param<ReadonlyArray<Item>, Item>(spec, this.item, (words, each) => Effect.forEach(words, each))
  }

  /** Comma-separated values, in one flag or several. */
  list() {
    const spec = { ...this.spec, repeated: true, required: false, help: `${this.spec.help} (comma-separated)` }
    return new Param<ReadonlyArray<Item>, Item>(spec, this.item, (words, each) =>
      Effect.forEach(
        words.flatMap((word) => word.split(",").map((part) => part.trim())).filter((part) => part !== ""),
        each
      )
    )
  }

  /** For another program's command line, whose flags must not be taken for ours. */
  commandLine() {
    const { spec, item, collect } = this.repeated({ atLeastOnce: true })
    return new Param({ ...spec, endsFlags: true }, item, collect)
  }

  /** Left out of help and completions. */
  hidden() {
    return new Param({ ...this.spec, hidden: true }, this.item, this.collect)
  }

  /** Required, but a person at a terminal is asked for it instead of being refused. */
  prompted() {
    const { spec, item, collect } = this.required()
    return new Param({ ...spec, prompt: spec.prompt ?? "shown" }, item, collect)
  }
}

type Decoder<A> = (word: string, spec: ParamSpec) => Decoded<A>

const define = <A>(
  names: string,
  help: string,
  shape: Pick<ParamSpec, "kind"> & Partial<ParamSpec>,
  item: Decoder<A>
) => {
  const all = names.split(", ")
  const name = all.find((spelling) => spelling.startsWith("--")) ?? all[0] ?? names
  const spec = { names: all, name, isFlag: name.startsWith("-"), help, required: false, ...shape }
  return new Param<undefined, A>(spec, item, () => Effect.succeed(undefined))
}

const text = (names: string, help: string) =>
  define<string>(names, help, { kind: "text" }, (word) => Effect.succeed(word))

const longText = (names: string, help: string) =>
  define(names, `${help} (- for stdin, @path for a file)`, { kind: "text" }, (word) =>
    Effect.flatMap(Input, (input) => input.longText(word))
  )

const textOrStdin = (names: string, help: string) =>
  define(names, `${help} (- for stdin)`, { kind: "text" }, (word) =>
    word === "-" ? Effect.flatMap(Input, (input) => input.stdin) : Effect.succeed(word)
  )

const secret = (names: string, help: string) =>
  define(names, `${help} (- for stdin)`, { kind: "text", prompt: "hidden" }, (word) =>
    word === "-"
      ? Effect.flatMap(Input, (input) => Effect.map(input.secret(`${help}: `), Redacted.make))
      : Effect.succeed(Redacted.make(word))
  )

interface Range {
  readonly min?: number
  readonly max?: number
}

const numeric =
  (kind: "integer" | "float", noun: string) =>
  (names: string, help: string, { min, max }: Range = {}) => {
    const bounds = max === undefined ? ` of ${min} or more` : ` from ${min ?? 0} to ${max}`
    const expected = noun + (min === undefined && max === undefined ? "" : bounds)
    const inRange = (value: number) => Number.isFinite(value) && value >= (min ?? value) && value <= (max ?? value)
    return define(names, help, { kind, placeholder: "N" }, (word, spec) =>
      Effect.filterOrFail(parse<number>(spec, word, expected), inRange, () => invalid(spec, expected, word))
    )
  }

const choice = <const A extends string>(
  names: string,
  help: string,
  choices: ReadonlyArray<A>,
  aliases: Readonly<Record<string, A>> = {}
) =>
  define(names, help, { kind: "choice", choices }, (word, spec) => {
    const spelled = word.trim().toLowerCase()
    const meant = Object.hasOwn(aliases, spelled)
      ? aliases[spelled]
      : choices.find((choice) => choice.toLowerCase() === spelled || choice === spelled.replace(/[- ]/g, "_"))
    return parse<A>(spec, meant ?? word, `one of ${choices.join(", ")}`, () => didYouMean(spelled, choices))
  })

/** `read` gives the value, or says what was expected, as in "a duration above zero". */
const custom = <A>(
  names: string,
  help: string,
  placeholder: string,
  read: (word: string) => Either.Either<A, string>
) =>
  define(names, help, { kind: "text", placeholder }, (word, spec) =>
    Either.mapLeft(read(word), (expected) => invalid(spec, expected, word))
  )

const duration = (names: string, help: string) => custom(names, help, "DURATION", parseDuration)

const integer = numeric("integer", "a whole number")
const float = numeric("float", "a number")

const optional =
  <P extends ReadonlyArray<unknown>, A>(make: (...definition: P) => Param<undefined, A>) =>
  (...definition: P) =>
    make(...definition).optional()

const required =
  <P extends ReadonlyArray<unknown>, A>(make: (...definition: P) => Param<undefined, A>) =>
  (...definition: P) =>
    make(...definition).required()

/** Flags are optional until told otherwise. Names are written as in help: `"-n, --limit"`. */
export const Flag = {
  boolean: (names: string, help: string) =>
    define<boolean>(names, help, { kind: "boolean" }, () => Effect.succeed(true)).default(false),
  text: optional(text),
  longText: optional(longText),
  textOrStdin: optional(textOrStdin),
  secret: optional(secret),
  integer: optional(integer),
  float: optional(float),
  /** In seconds. */
  duration: optional(duration),
  /** Letter case is ignored, and `-` or a space may stand for `_`. */
  choice: optional(choice),
  custom: optional(custom)
}

/** Arguments are required until told otherwise, and are filled in the order that they are listed. */
export const Arg = {
  text: required(text),
  textOrStdin: required(textOrStdin),
  secret: required(secret),
  integer: required(integer),
  choice: required(choice),
  custom: required(custom)
}
