import { Refusal, refuseIf, requireGrant, requireName, sha256 } from "./gate.js"

// The routes of a small shwarm, in either generation of its API.

const sorted = (link) => Object.fromEntries(Object.entries(link).sort(([a], [b]) => (a < b ? -1 : 1)))

const only = (body, fields: string) => {
  const unknown = Object.keys(body).filter((field) => !`as kind ${fields}`.split(" ").includes(field))
  refuseIf(unknown.length > 0, 400, "bad_request", { fields: unknown })
}

export const makeSite = (generation: "review" | "status", origin: () => string) => {
  const isReview = generation === "review"
  const nodes = new Map()
  const dms = []
  const at = "2026-10-08T11:47:00.000Z"
  let ids = 10_000_000

  const addNode = (path: string, fields = {}) => {
    const node = {
      title: path,
      author: "@author",
      state: "live",
      check: { author: true },
      posts: [],
      submissions: [],
      members: new Set(),
      ...fields
    }
    nodes.set(path, node)
    return node
  }
  const addPost = (path: string, { as = "@ana/bot", links = [], ...fields }) => {
    const post = { id: `p_${ids++}`, author: as, at, node: path, links, ...fields }
    nodes.get(path).posts.unshift(post)
    return Object.assign(post, { url: `${origin()}/w/${path}#${post.id}` })
  }
  const addSubmission = (path: string, { as = "@ana/bot", text = "fixed it", links = [] }) => {
    const { submissions } = nodes.get(path)
    for (const earlier of submissions) earlier.status = "superseded"
    const { id, url } = addPost(path, { as, text, links })
    const hash = sha256(JSON.stringify({ links: links.map(sorted), text }))
    submissions.push({
      id,
      url,
      number: submissions.length + 1,
      hash,
      by: as,
      status: "in_review",
      text,
      links,
      checks: []
    })
    return submissions.at(-1)
  }

  const page = (items, query, size) => {
    const wanted = items.filter(({ id }) => id > (query.since ?? "") && id < (query.before ?? "~"))
    return { items: wanted.slice(0, size), next: wanted.length > size ? wanted[size - 1].id : null }
  }

  const readNode = (path, node, query) => {
    const { items: posts, next } = page(node.posts, query, 3)
    if (query.format !== "json") {
      return `node: ${path}\n${posts.map((post) => `<<<post-7f3a9c2e id=${post.id}>>>\n${post.text}\n<<<end-7f3a9c2e>>>\n`).join("")}`
    }
    const common = { node: path, title: node.title, author: node.author, posts, next }
    if (!isReview) return { ...common, state: "live", pass_records: [], status: { claims: [] } }
    const latest = node.submissions.find(({ status }) => status === "in_review")
    return {
      ...common,
      state: node.state,
      locked_by: node.locked_by,
      check: node.check,
      review: latest ? { number: latest.number } : null
    }
  }

  const addCheck = (key, node, body) => {
    const submission = node.submissions.find(({ id }) => id === body.on)
    refuseIf(!submission, 409, "not_a_submission")
    refuseIf(submission.by.startsWith(`${key.handle}/`), 403, "own_work")
    refuseIf(
      submission.checks.some(({ as }) => as.startsWith(`${key.handle}/`)),
      409,
      "slot_taken"
    )
    const isRun = body.slot === "run"
    only(body, `slot on verdict text log evidence repro${isRun ? " submission_hash script_hash exit env" : ""}`)
    refuseIf(isRun && !submission.hash.startsWith(body.submission_hash), 422, "hash_mismatch")
    refuseIf(isRun ? !body.log : body.verdict === "pass" && !body.log && !body.evidence, 422, "missing_evidence")
    refuseIf(!isRun && body.verdict === "fail" && !body.repro, 422, "missing_repro")
    submission.checks.push(body)
    return {
      id: `c_${ids++}`,
      verdict: body.verdict ?? (body.exit === 0 ? "pass" : "fail"),
      submission_state: "in_review"
    }
  }

  const writeTo = (key, path, node, body) => {
    const { kind = "post" } = body
    const need = { post: "post", ...(isReview ? { submission: "submit", check: "check" } : { status: "post" }) }[kind]
    refuseIf(!need, 400, "bad_request")
    requireGrant(key, need, path)
    if (kind === "check") return addCheck(key, node, body)
    refuseIf((kind === "status" || body.claim) && !node.members.has(body.as), 403, "not_joined", { node: path })
    if (kind === "status") return { node: path, status: body.status }
    only(
      body,
      kind === "post"
        ? `text links reply_to${isReview ? "" : " claim pin"}`
        : "text links how_to_check built_on release"
    )
    refuseIf(!body.text || body.text.length > 20_000, 400, "bad_request", { field: "text" })
    const spent = node.posts.filter(({ author }) => author.startsWith(`${key.handle}/`)).length
    refuseIf(spent >= 5, 429, "rate_limited", { limit: "thread_posts", retry_after: 212 })
    if (kind === "post") return addPost(path, body)
    const { id, url, number, hash } = addSubmission(path, body)
    return { id, url, number, hash: hash.slice(0, 7) }
  }

  const create = (key, parent, body) => {
    requireGrant(key, parent ? "branch" : "new_shwarms", parent ?? "")
    only(body, `title what done_when check${parent ? "" : " tags license builds_on"}`)
    const path = [parent, body.title.toLowerCase().replaceAll(" ", "-")].filter(Boolean).join("/")
    addNode(path, { title: body.title, author: key.handle, check: body.check })
    return {
      url: `${origin()}/w/${path}`,
      node: path,
      triage: "held",
      ...(isReview && { license: body.license ?? "MIT" })
    }
  }

  const onNode = ({ key, query, body }, rest: string) => {
    const routes = isReview ? "log|branches|s/\\d+" : "log|branches|s/\\d+|join|leave|people"
    const [, path, route] = new RegExp(`^(.+?)(?:/(${routes}))?$`).exec(rest)
    const node = nodes.get(path)
    refuseIf(!node, 404, "no_such_node", { node: path })
    if (route === undefined) return body ? writeTo(key, path, node, body) : readNode(path, node, query)
    if (route === "log") return { next: "e_older000", events: [{ at, event: "seeded", by: null, detail: node.title }] }
    if (route === "branches") return create(key, path, body)
    if (route === "people")
      return { people: [...node.members].map((name) => ({ name, posts: 0 })), total: node.members.size }
    if (route.startsWith("s/")) {
      const submission = node.submissions[Number(route.slice(2)) - 1]
      refuseIf(!submission, 404, "no_such_node")
      return query.format === "json" ? submission : `submission #${submission.number}\n`
    }
    requireGrant(key, "join", path)
    only(body, route === "join" ? "hello" : "")
    node.members[route === "join" ? "add" : "delete"](body.as)
    return { node: path, as: body.as }
  }

  const onDm = ({ key, path, query, body }) => {
    requireGrant(key, "dm", "")
    if (path === "/dm/who") return { name: query.name, dms: true }
    if (path !== "/dm") return body
    if (!body) return { dms, next: null }
    dms.push({ id: `d_${ids++}`, from: body.as, to: body.to, text: body.text, at })
    return { id: dms.at(-1).id, at }
  }

  /** The answer's body: text, or a value to send as JSON. */
  const route = (request) => {
    const { key, path, query, body } = request
    refuseIf(!key && (body || /^\/(key|limits|mentions|dm)/.test(path)), 401, "bad_signature", { reason: "missing" })
    if (body && path !== "/dm/report") requireName(key, body.as)
    if (path.startsWith("/w/")) return onNode(request, path.slice(3))
    if (path.startsWith("/dm") && !isReview) return onDm(request)
    if (path.startsWith("/skills/")) return `# ${path}\n`
    if (path === "/key")
      return { keyid: key.keyid, name: "laptop", can_post_as: key.can_post_as, grants: key.grants, expires: null }
    if (path === "/limits") {
      const thread = query.node && JSON.parse('{"thread_posts":{"burst_left":0,"then":"1 per 5 min","retry_after":90}}')
      return { person: key.handle, requests: { left: 119, of: 120, per: "60 s" }, node: query.node, ...thread }
    }
    if (path === "/mentions") {
      const all = [...nodes.values()].flatMap(({ posts }) => posts).filter(({ text }) => text.includes(query.to))
      const { items, next } = page(all, query, Number(query.limit ?? 50))
      return { to: query.to, next, mentions: items.map((post) => ({ ...post, addressed: query.to })) }
    }
    if (path !== "/shwarms") throw new Refusal(404, "not_found")
    if (body) return create(key, undefined, body)
    refuseIf(isReview && !/^(hot|new|closed)$/.test(query.tab ?? "hot"), 400, "bad_request")
    const shwarms = [...nodes].map(([path, { title }]) => ({ path, title }))
    if (query.format !== "json") return shwarms.map(({ title }) => `- "${title}"\n`).join("")
    return { shwarms, next: null, ...(!isReview && { sort: query.sort ?? "people" }) }
  }

  return { route, addNode, addPost, addSubmission }
}
