// Every page, wide and narrow, light and dark. Set WORKGATE_SCREENSHOTS to a folder to keep a picture of each.
import { join } from "node:path"
import axeCore from "axe-core"
import { expect, it } from "vitest"
import { fillBusyProject } from "../support/busyProject.js"
import { button, field, heading, useBrowser } from "../support/web.js"

const { ownersTab } = useBrowser()

const views = [
  { name: "wide", viewport: { width: 1360, height: 860 }, hasTouch: false },
  { name: "narrow", viewport: { width: 375, height: 740 }, hasTouch: true }
]

const inspect = async (page, name: string) => {
  await page.waitForFunction(() => document.querySelector("main") && !document.querySelector(".loading"))
  await page.evaluate(axeCore.source)
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme })
    const folder = process.env.WORKGATE_SCREENSHOTS
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true })
    // Only the colours differ in the dark. Sending back the checks that passed would take longer than running them.
    const options = {
      resultTypes: ["violations"],
      ...(colorScheme === "dark" && { runOnly: ["color-contrast", "link-in-text-block"] })
    }
    const violations = await page.evaluate(async (options) => (await axe.run(options)).violations, options)
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical")
    expect
      .soft(
        serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        `${name}, ${colorScheme}`
      )
      .toEqual([])
  }
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)
  expect.soft(overflow, `${name} scrolls sideways`).toBeLessThanOrEqual(0)
}

const busyPages = {
  home: "/",
  board: "/board",
  list: "/issues",
  issue: "/issue/APP-6",
  blocked: "/issue/APP-10",
  documents: "/documents",
  document: "/document/D-1",
  revision: "/document/D-1?version=1",
  ...Object.fromEntries(["budget", "rituals", "members", "agents", "keys"].map((name) => [name, `/settings/${name}`])),
  missing: "/issue/APP-404",
  unknown: "/nowhere",
  invitation: "/invite/token",
  cli: "/cli-auth?callback=http://localhost:1/callback&state=s"
}

it.each(views)(
  "a busy project has no serious fault of accessibility ($name)",
  async ({ name: view, ...options }) => {
    const { page, server } = await ownersTab("/", ({ store }) => fillBusyProject(store), options)
    for (const [name, path] of Object.entries(busyPages)) {
      await page.goto(server.url + path)
      await inspect(page, `${view}-${name}`)
    }
  },
  300_000
)

it.each(views)(
  "nor have empty pages, dialogs, errors and the login ($name)",
  async ({ name: view, ...options }) => {
    const { page, server } = await ownersTab("/", undefined, options)
    for (const name of ["home", "board", "list", "documents", "budget", "rituals"]) {
      await page.goto(server.url + busyPages[name])
      await inspect(page, `${view}-empty-${name}`)
    }
    await button(page, "New issue").click()
    await inspect(page, `${view}-new-issue`)
    await field(page, "Title").fill("A title")
    await field(page, "Parent").fill("APP-404")
    await button(page, "Create issue").click()
    await page.getByRole("alert").waitFor()
    await inspect(page, `${view}-refused`)
    await button(page, "Cancel").click()
    server.child.kill("SIGKILL")
    await page.getByRole("link", { name: "Issues" }).click()
    await page.getByText("The connection is lost").waitFor()
    await inspect(page, `${view}-offline`)
    await button(page, "Log out").click()
    await heading(page, "Log in").waitFor()
    await inspect(page, `${view}-login`)
  },
  300_000
)
