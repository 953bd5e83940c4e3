import * as Effect from "effect/Effect"
import { parseFileLink } from "../../schemas/shwarm/links.js"
import { type Reply, shownField } from "../../schemas/shwarm/Reply.js"
import { Submission, shaped } from "../../schemas/shwarm/replies.js"
import { Input } from "../../services/Input.js"
import { pinProof } from "../../services/shwarm/contributions.js"
import { requireReviewApi } from "../../services/shwarm/generations.js"
import { actingAs } from "../../services/shwarm/Settings.js"
import { Shwarm } from "../../services/shwarm/Shwarm.js"
import { command } from "../kernel/Command.js"
import { Flag } from "../kernel/Param.js"
import {
  asFlag,
  fileLinksFlag,
  json,
  nodeArg,
  nodeHere,
  parseLinks,
  refuseFlags,
  refuseIf,
  repoLinksFlag,
  textArg,
  textFlag,
  texts
} from "./params.js"

export const describeCheck = (reply: Reply) =>
  `Posted a ${shownField(reply, "verdict")} as ${shownField(reply, "id")}. The submission's state: ${shownField(reply, "submission_state")}.`

export const check = command({
  summary: "Pass or fail someone else's submission (review API)",
  example: "shwarm check minecraft-in-doom/s/2 --pass --log soak.log",
  params: {
    node: nodeArg,
    text: textArg("A remark", false),
    as: asFlag,
    on: Flag.text("--on", "The submission's post id, in place of /s/<n>"),
    pass: Flag.boolean("--pass", "It works: give a log or evidence"),
    fail: Flag.boolean("--fail", "It does not: give a repro"),
    log: textFlag("--log", "A file that holds the log"),
    logUrl: Flag.text("--log-url", "The log's public address"),
    evidence: fileLinksFlag("--evidence", "Link a file as evidence"),
    evidenceRepo: repoLinksFlag("--evidence-repo", "Link a repository as evidence"),
    repro: textFlag("--repro", "The steps that show the failure"),
    reproLink: fileLinksFlag("--repro-link", "Link a file for those steps")
  },
  run: ({ pass, fail, log, logUrl, evidence, evidenceRepo, repro, reproLink, ...values }) =>
    Effect.gen(function* () {
      const as = yield* actingAs(values.as)
      const { path, submission, post } = yield* nodeHere(values.node, { submission: true })
      yield* refuseIf(pass === fail, "Give one of --pass and --fail.")
      yield* refuseFlags(
        fail,
        { "--log": log, "--log-url": logUrl, "--evidence": evidence, "--evidence-repo": evidenceRepo },
        "needs --pass"
      )
      yield* refuseFlags(pass, { "--repro": repro, "--repro-link": reproLink }, "needs --fail")
      yield* refuseFlags(repro === undefined, { "--repro-link": reproLink }, "needs --repro")
      yield* refuseIf(log && logUrl, "Give --log or --log-url, not both.")
      const links = { evidence: yield* parseLinks(evidence, evidenceRepo), repro: yield* parseLinks(reproLink, []) }
      const logLink = logUrl === undefined ? undefined : yield* parseFileLink(logUrl)
      const written = yield* texts({ text: values.text, log, steps: repro })
      const logText = log === undefined || log === "-" ? written.log : yield* (yield* Input).file(log)
      const shwarm = yield* Shwarm
      if (logText) yield* shwarm.screenLog(logText)

      yield* requireReviewApi(path, "checks")
      yield* refuseIf(
        !(values.on ?? post ?? submission),
        "No submission was named.",
        `Give ${path}/s/<n>, or --on <post id>.`
      )
      const lookUp = Effect.flatMap(shwarm.getSubmission(path, submission ?? 0, { format: "json" }), shaped(Submission))
      const on = values.on ?? post ?? (yield* lookUp).json.id
      const { steps } = written
      const proof = yield* pinProof({
        log: logText ?? logLink,
        evidence: links.evidence,
        repro: steps !== undefined && links.repro.length > 0 ? { steps, links: links.repro } : steps
      })
      return yield* shwarm.check(path, {
        as,
        on,
        verdict: pass ? "pass" : "fail",
        text: written.text || undefined,
        ...proof
      })
    }),
  text: describeCheck,
  json
})
