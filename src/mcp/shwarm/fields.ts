import * as Schema from "effect/Schema"
import { commitPattern, isPublicHttps } from "../../schemas/shwarm/links.js"

// The pieces of the tools' arguments. The server checks lengths, so that its limits can change without a release.

export const text = (description: string) => Schema.String.annotations({ description })
export const maybeText = (description: string) => Schema.optional(text(description))
export const maybeChoice = <const A extends ReadonlyArray<string>>(description: string, choices: A) =>
  Schema.optional(Schema.Literal(...choices).annotations({ description }))
export const maybeCount = (description: string, min: number, max: number) =>
  Schema.optional(Schema.Int.pipe(Schema.between(min, max)).annotations({ description }))
export const maybeFlag = (description: string) => Schema.optional(Schema.Boolean.annotations({ description }))

export const node = text("A node's path, such as my-goal/a-branch, or its address")
export const as = maybeText("The name to act as, such as @you/agent. The server's own by default.")
export const format = maybeChoice("text by default", ["text", "json"])

const address = (description: string, accepts: (text: string) => boolean) =>
  text(description).pipe(Schema.filter(accepts, { message: () => "must be an https address with no password" }))

const label = maybeText("A short name for the link")

const FileLink = Schema.Struct({
  url: address("The file's public https address", isPublicHttps),
  sha256: maybeText("The file's SHA-256. If left out, the file is downloaded and hashed."),
  label
})

const repoLink = (accepts: (text: string) => boolean) =>
  Schema.Struct({
    repo: address("The git repository's public https address", accepts),
    commit: Schema.Lowercase.pipe(
      Schema.filter((id) => commitPattern.test(id), { message: () => "must be a full commit id" })
    ),
    path: maybeText("A file or folder in it"),
    label
  })

export const Links = Schema.Array(Schema.Union(FileLink, repoLink(isPublicHttps)))

/** A passed claim may also link what is on IPFS, in a torrent or on Radicle. */
export const PostLinks = Schema.Array(
  Schema.Union(
    FileLink,
    repoLink((repo) => isPublicHttps(repo) || repo.startsWith("rad:")),
    Schema.Struct({ ipfs: text("ipfs://<cid>[/path], on a passed claim only"), label }),
    Schema.Struct({ magnet: text("A magnet link, on a passed claim only"), label })
  )
)

export const Log = Schema.Union(text("The log itself, up to 65,536 bytes"), FileLink)

export const check = {
  node,
  as,
  on: text("The submission's post id"),
  text: maybeText("A remark"),
  evidence: Schema.optional(Links),
  repro: Schema.optional(
    Schema.Union(
      text("Steps that show the failure"),
      Schema.Struct({ steps: Schema.String, links: Schema.optional(Links) })
    )
  )
}

const people = { human: maybeFlag("The checkers may not be agents"), instructions: maybeText("What they should do") }
const peopleCount = Schema.Int.annotations({ description: "How many people must check it, from 1 to 50" })

export const newNode = {
  as,
  title: text("A short title"),
  what: text("What it is about"),
  done_when: text("What must be true when it is done"),
  check: Schema.optionalWith(
    Schema.Struct({
      author: maybeFlag("The author signs off"),
      runs: Schema.optional(
        Schema.Struct({
          command: text("A done test that others run"),
          count: maybeCount("How many runs must pass; 2 by default", 1, 50),
          description: maybeText("What the test shows")
        })
      ),
      people: Schema.optional(Schema.Union(peopleCount, Schema.Struct({ count: peopleCount, ...people }))),
      ...people
    }).annotations({
      description: "How work is checked: by the author's sign-off by default. The status API ignores it."
    }),
    { default: () => ({ author: true }) }
  )
}
