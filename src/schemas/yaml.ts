import * as Either from "effect/Either"
import * as Yaml from "yaml"
import { maxNesting, maxTextBytes, nestsDeeperThan, tooDeep } from "./limits.js"

/** The library takes a kilobyte or so for each token, and searches all the aliases to resolve each one. */
const maxTokens = 100_000
const maxAliases = 1000

/** What would make the text costly to read, found before any of that is spent. */
const excessIn = (text: string) => {
  const parser = new Yaml.Parser()
  let [tokens, aliases] = [0, 0]
  for (const token of new Yaml.Lexer().lex(text)) {
    Array.from(parser.next(token))
    // Besides the open collections, the stack holds the document and a scalar.
    if (parser.stack.length > maxNesting + 2) return tooDeep
    if (++tokens > maxTokens) return `is over the limit of ${maxTokens} YAML tokens`
    if (Yaml.CST.tokenType(token) === "alias") aliases++
    if (aliases > maxAliases) return `is over the limit of ${maxAliases} YAML aliases`
  }
  return undefined
}

/** The library's own check compares each key with every other. */
const repeatedKey = (document: Yaml.Document) => {
  let fault: Yaml.YAMLParseError | undefined
  Yaml.visit(document, {
    Map: (_, { items }) => {
      const seen = new Set<unknown>()
      for (const { key } of items) {
        if (!Yaml.isScalar(key)) continue
        const at = key.range?.[0] ?? 0
        if (seen.has(key.value)) fault ??= new Yaml.YAMLParseError([at, at], "DUPLICATE_KEY", "Map keys must be unique")
        seen.add(key.value)
      }
    }
  })
  return fault
}

type Options = Yaml.DocumentOptions & Yaml.SchemaOptions & Pick<Yaml.ToJSOptions, "reviver">

/** The value of a YAML document from anywhere, or what is wrong with it, worded to follow its name. */
export const parseYaml = (text: string, { reviver, ...options }: Options): Either.Either<unknown, string> => {
  const excess = excessIn(text)
  if (excess) return Either.left(excess)
  const lineCounter = new Yaml.LineCounter()
  const settings = { ...options, lineCounter, logLevel: "error", prettyErrors: false, uniqueKeys: false } as const
  const document = Yaml.parseDocument(text, settings)
  const error = document.errors[0] ?? repeatedKey(document)
  if (error) {
    const { line, col } = lineCounter.linePos(error.pos[0])
    return Either.left(`is not valid YAML: ${error.message} at line ${line}, column ${col}`)
  }
  // Each use of an alias can repeat nearly the whole text.
  const maxAliasCount = Math.min(100, Math.ceil((10 * maxTextBytes) / text.length))
  return Either.try({
    try: (): unknown => document.toJS({ reviver, maxAliasCount }),
    catch: (cause) => (cause instanceof RangeError ? tooDeep : `is not valid YAML: ${(cause as Error).message}`)
  }).pipe(
    Either.filterOrLeft(
      (value) => !nestsDeeperThan(value, maxNesting),
      () => tooDeep
    )
  )
}
