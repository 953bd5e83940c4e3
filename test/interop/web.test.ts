import { expect, it } from "vitest"
import { asAgent, atTerminal } from "../support/chaotic.js"
import { button, field, heading, region, useBrowser } from "../support/web.js"

const { ownersTab } = useBrowser()
const bot = asAgent("bot")

/** An issue that the agent has asked to close, and that a ritual of this mode holds up. */
const waitingAt =
  (mode: string) =>
  async ({ json, run }) => {
    await json(`ritual create check Look --trigger ticket_close --mode ${mode}`, atTerminal)
    await json("issue create Work")
    await json("issue start APP-1", bot)
    expect((await run("issue close APP-1", bot)).code).toBe(1)
    if (mode === "review") await json(["ritual", "attest", "check", "--ticket", "APP-1", "--note", "All *green*"], bot)
  }

/** Parks the agent from the log's present end, so that no answer can come too soon for it. */
const park = async ({ json, start }) => {
  const [{ cursor }] = await json("activity --limit 1")
  return start(`await ritual check --ticket APP-1 --since ${cursor} --timeout 60 --json`, bot)
}

it("wakes an agent that is parked on await ritual when a person approves", async () => {
  const { page, ...tracker } = await ownersTab("/", waitingAt("review"))
  const agent = await park(tracker)
  expect(await region(page, "Waiting on you").locator("em").textContent()).toBe("green")
  expect(await region(page, "Being worked on").getByRole("listitem").textContent()).toMatch(
    /APP-1.*bot.*for under a minute/
  )
  expect(agent.child.exitCode).toBeNull()

  await button(page, "Approve check on APP-1").click()
  const woken = await agent.done
  expect([woken.code, woken.json.activity_type, woken.json.user_name]).toEqual([0, "ritual_approved", "ada"])
  await page.getByText("Nothing is waiting on you").waitFor()
  expect((await tracker.json("issue show APP-1")).status).toBe("done")
})

it("shows the approver what a closing check passed on", async () => {
  const { page } = await ownersTab("/", async (tracker) => {
    await tracker.json("ritual create tests Test --trigger ticket_close --run true", atTerminal)
    await waitingAt("gate")(tracker)
  })
  expect(await region(page, "Waiting on you").getByText("tests passed").textContent()).toBe("tests passed on no commit")
})

it("tells the agent why a person rejected its work", async () => {
  const { page, ...tracker } = await ownersTab("/issue/APP-1", waitingAt("review"))
  const agent = await park(tracker)
  await button(page, "Reject check on APP-1").click()
  await page.getByLabel("What must change?").fill("Add a test")
  await button(page, "Reject").click()
  expect((await agent.done).json).toMatchObject({ activity_type: "ritual_rejected", new_value: "Add a test" })
  expect((await tracker.json("issue show APP-1")).status).toBe("in_progress")
})

it("opens a gate, once it has the note that the server asks for", async () => {
  const { page, json } = await ownersTab("/", waitingAt("gate"))
  await button(page, "Approve check on APP-1").click()
  expect(await page.getByRole("alert").textContent()).toMatch(/note/)
  await field(page, "Note for check on APP-1").fill("Deployed")
  await button(page, "Approve check on APP-1").click()
  await page.getByText("Nothing is waiting on you").waitFor()
  expect((await json("issue show APP-1")).status).toBe("done")
})

it("ends a closed sprint's limbo from the first screen", async () => {
  const { page, json, run } = await ownersTab("/")
  await json("ritual create retro Talk --mode review", atTerminal)
  await json("sprint current")
  await run("sprint close --yes", bot)
  await page.getByText("Waiting for its rituals").waitFor()
  await json("ritual attest retro --note Talked", bot)
  await button(page, "Approve retro on the sprint").click()
  await heading(page, "Sprint 2").waitFor()
})

it("draws a chain of blockers, and follows it into another project", async () => {
  const { page } = await ownersTab("/issue/APP-2", async ({ json }) => {
    await json("issue create Second")
    await json("issue create Third --blocked-by APP-1")
    await json("issue create Fourth --blocked-by APP-2")
    await json("project create Library LIB")
    await json("issue create First --project LIB")
    await json("issue block LIB-1 APP-1")
  })
  const picture = region(page, "Blockers")
  await picture.getByRole("img", { name: "LIB-1 blocks APP-1; APP-1 blocks APP-2; APP-2 blocks APP-3" }).waitFor()
  await picture.getByRole("link", { name: "First" }).click()
  await heading(page, "First").waitFor()
  await page.getByRole("link", { name: "Home" }).click()
  await heading(page, "Library").waitFor()
})

it("shows the command line's changes without a reload, and catches up after an outage", async () => {
  const { page, json, server, start } = await ownersTab("/board")
  await page.evaluate("window.isSamePage = true")
  await json("issue create Fresh")
  await region(page, "Backlog").getByText("Fresh").waitFor()
  await json("issue start APP-1", bot)
  await region(page, "In progress").getByText("bot").waitFor()

  server.child.kill("SIGKILL")
  await page.getByText("The connection is lost").waitFor()
  await json("issue close APP-1", bot)
  expect(await region(page, "In progress").getByText("Fresh").count()).toBe(1)
  start(`serve --port ${new URL(server.url).port}`)
  await region(page, "Done").getByText("Fresh").waitFor()
  expect(await page.getByText("The connection is lost").count()).toBe(0)
  expect(await page.evaluate("window.isSamePage")).toBe(true)
})

it("shows hostile titles and Markdown as text", async () => {
  const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script>`
  const text = `${markup}\n\n**bold** <b>raw</b> [link](javascript:window.ran=1) ![picture](/pixel.png) <style>*{display:none}</style>`
  const { page, server } = await ownersTab("/", async ({ json }) => {
    await json(["label", "create", markup, "--color", "url(/pixel.png)"])
    await json(["issue", "create", markup, "--description", text, "--label", markup])
    await json(["issue", "comment", "APP-1", `@ada ${text}`], asAgent(markup))
    await json(["doc", "create", markup, "--content", text])
  })
  const fetched: Array<string> = []
  page.on("request", (request) => fetched.push(request.url()))
  for (const path of ["/", "/board", "/issues", "/documents", "/document/D-1", "/issue/APP-1"]) {
    await page.goto(server.url + path)
    await page.locator("main").getByText(markup).first().waitFor({ state: "attached" })
    expect(await page.locator("main").locator("img, script, style, b, [href^=javascript]").count(), path).toBe(0)
    expect(await page.evaluate("window.ran"), path).toBeUndefined()
  }
  const description = page.locator(".markdown").first()
  expect(await description.textContent()).toContain(markup)
  expect(await description.textContent()).toContain("bold <b>raw</b> link picture <style>")
  expect(await description.locator("strong").textContent()).toBe("bold")
  expect(await description.getByRole("link").allTextContents()).toEqual(["picture"])
  expect(fetched.filter((url) => /pixel|\/x$/.test(url))).toEqual([])
})

it.each([
  { kind: "issue", name: "APP-1", path: "/issue/APP-1", label: "Description", key: "description" },
  { kind: "doc", name: "D-1", path: "/document/D-1", label: "Content", key: "content" }
])("never saves over another's edit unseen ($kind)", async ({ kind, name, path, label, key }) => {
  const { page, json } = await ownersTab(path, ({ json }) => json(`${kind} create First --${key} Original`))
  await button(page, "Edit").click()
  await field(page, label).fill("Mine")
  await json(`${kind} update ${name} --title Renamed --${key} Theirs`, bot)
  await heading(page, "Renamed").waitFor()

  await button(page, "Save").click()
  expect(await page.locator(".theirs pre").textContent()).toBe("Theirs")
  expect(await field(page, label).inputValue()).toBe("Mine")
  expect((await json(`${kind} show ${name}`))[key]).toBe("Theirs")

  await button(page, "Replace theirs with mine").click()
  await button(page, "Edit").waitFor()
  expect(await json(`${kind} show ${name}`)).toMatchObject({ title: "Renamed", [key]: "Mine" })
})

it("creates and comments on an issue by keyboard alone", async () => {
  const { page, json } = await ownersTab("/")
  await heading(page, "Waiting on you").waitFor()
  await page.keyboard.press("c")
  await page.getByRole("dialog").waitFor()
  await page.keyboard.type("Typed / created")
  await page.keyboard.press("Escape")
  await page.keyboard.press("Enter")
  await heading(page, "Typed / created").waitFor()
  for (let tabs = 0; tabs < 20 && !(await page.locator("textarea:focus").count()); tabs++)
    await page.keyboard.press("Tab")
  await page.keyboard.type("A comment")
  await page.keyboard.press("Control+Enter")
  await region(page, "Comments").getByRole("listitem").waitFor()
  expect((await json("issue show APP-1")).comments).toMatchObject([{ content: "A comment", author_name: "ada" }])
})

it("keeps search and filters in the address", async () => {
  const { page } = await ownersTab("/", async ({ json }) => {
    for (const words of ["Apple --priority high", "Applet --priority low", "Pear --priority high"])
      await json(`issue create ${words}`)
  })
  const titles = () => page.locator(".issue-link bdi").allTextContents()
  await heading(page, "Waiting on you").waitFor()
  await page.keyboard.press("/")
  await page.locator("input[type=search]:focus").pressSequentially("appl")
  await expect.poll(titles, { timeout: 20_000 }).toEqual(["Applet", "Apple"])
  await field(page, "Filter by priority").selectOption("high")
  await page.reload()
  await expect.poll(titles, { timeout: 20_000 }).toEqual(["Apple"])
  expect(await field(page, "Search issues").inputValue()).toBe("appl")
  await page.goBack()
  await expect.poll(titles, { timeout: 20_000 }).toEqual(["Applet", "Apple"])
})

it("moves cards as a person, whom an agent's rituals do not hold up", async () => {
  const { page, json } = await ownersTab("/board", async ({ json }) => {
    await json("ritual create check Look --trigger ticket_close", atTerminal)
    await json("issue create Card")
  })
  await page.locator(".card").dragTo(region(page, "Todo"))
  await region(page, "Todo").getByText("Card").waitFor()
  await field(page, "Status of APP-1").selectOption("done")
  await region(page, "Done").getByText("Card").waitFor()
  expect((await json("issue show APP-1")).status).toBe("done")
})

it("edits an issue's properties, links and comments", async () => {
  const { page, json } = await ownersTab("/issue/APP-1", async ({ json }) => {
    for (const words of ["label create ops", "issue create One", "issue create Two", "sprint current"])
      await json(words)
  })
  await field(page, "Priority").selectOption("urgent")
  await field(page, "Assignee").selectOption({ label: "ada" })
  await field(page, "Sprint").selectOption({ label: "Sprint 1" })
  await field(page, "Add a label").selectOption({ label: "ops" })
  await button(page, "Add a link").click()
  await field(page, "Other issue").fill("app-2")
  await button(page, "Link").click()
  await page.getByRole("img", { name: "APP-2 blocks APP-1" }).waitFor()
  await field(page, "Add a comment").fill("Frist")
  await button(page, "Comment").click()
  await button(page, "Edit this comment").click()
  await field(page, "Comment").fill("First")
  await button(page, "Save").click()
  await page.getByText("edited", { exact: true }).waitFor()
  expect(await json("issue show APP-1")).toMatchObject({
    priority: "urgent",
    assignee_name: "ada",
    sprint_id: (await json("sprint current")).id,
    labels: [{ name: "ops" }],
    comments: [{ content: "First" }]
  })
})

it("sets a budget and a ritual, and makes an agent whose key works until it is revoked", async () => {
  const { page, json, run } = await ownersTab("/settings")
  const open = (name: string) => page.getByRole("link", { name, exact: true }).click()
  await button(page, "Start a sprint").click()
  await button(page, "Edit Sprint 1").click()
  await field(page, "Budget, in points").fill("12")
  await button(page, "Save").click()
  await page.getByText("12 points").waitFor()
  expect((await json("sprint current")).budget).toBe(12)

  await open("Rituals")
  await button(page, "New ritual").click()
  await field(page, "Name").fill("two words")
  await field(page, "What must be done").fill("Read it")
  await field(page, "Who").selectOption("review")
  await button(page, "Create ritual").click()
  expect(await page.getByRole("alert").textContent()).toMatch(/name: must be/)
  await field(page, "Name").fill("read")
  await button(page, "Create ritual").click()
  await button(page, "Edit read").waitFor()
  expect(await json("ritual show read")).toMatchObject({
    trigger: "ticket_close",
    approval_mode: "review",
    prompt: "Read it"
  })

  await open("Agents")
  await button(page, "New agent").click()
  await field(page, "Name").fill("scout")
  await button(page, "Create").click()
  const env = { CHAOTIC_API_KEY: await page.getByLabel("The agent's key").inputValue() }
  await button(page, "Done").click()
  expect((await run("whoami", { env })).stdout).toContain("scout")
  await open("Keys")
  await button(page, /^Revoke .*scout/).click()
  await button(page, "Revoke").click()
  await page.getByText("Revoked").waitFor()
  expect((await run("whoami", { env })).code).toBe(1)
})

it("loads in under 200 KB", async () => {
  const { page } = await ownersTab("/")
  await page.getByText("Nothing is waiting on you").waitFor()
  const sizes = await page.evaluate(() => performance.getEntries().map((entry) => entry.transferSize ?? 0))
  expect(Math.max(...sizes)).toBeGreaterThan(10_000)
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(200_000)
})
